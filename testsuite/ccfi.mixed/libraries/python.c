/* An embedded interpreter, whose types inherit and copy slots.
   Needs: python3-embed */
#include <Python.h>

#include "common.h"

static PyMemAllocatorEx original;

static Py_ssize_t
one_more (PyObject *self)
{
  return PyList_Type.tp_as_sequence->sq_length (self) + 1;
}

static PyObject *
describe (PyObject *self)
{
  return PyList_Type.tp_repr (self);
}

static PyObject *
add (UNUSED PyObject *self, PyObject *a, UNUSED PyObject *keywords)
{
  return Py_TYPE (a)->tp_as_sequence->sq_concat (a, a);
}

static PyTypeObject plain
    = { PyVarObject_HEAD_INIT (NULL, 0).tp_name = "Plain",
	.tp_flags = Py_TPFLAGS_BASETYPE, .tp_repr = describe };
static PyMethodDef method = { "add", (PyCFunction)(void (*) (void))add,
			      METH_VARARGS | METH_KEYWORDS, NULL };

int
main (void)
{
  PyConfig config;
  PyConfig_InitIsolatedConfig (&config);
  config.site_import = config.write_bytecode = 0;
  CHECK (!PyStatus_Exception (Py_InitializeFromConfig (&config)));
  PyConfig_Clear (&config);
  PyMem_GetAllocator (PYMEM_DOMAIN_OBJ, &original);
  original.free (original.ctx, original.malloc (original.ctx, 8));

  plain.tp_base = &PyList_Type;
  CHECK (PyType_Ready (&plain) == 0);
  PyType_Slot slots[] = { { Py_sq_length, (void *)one_more }, { 0, NULL } };
  PyType_Spec spec = { "test.Longer", 0, 0, Py_TPFLAGS_DEFAULT, slots };
  PyTypeObject *longer
      = (PyTypeObject *)PyType_FromSpecWithBases (&spec, (PyObject *)&plain);
  PyObject *arguments = Py_BuildValue ("([ii])", 1, 2);
  PyObject *object = longer->tp_new (longer, arguments, NULL);
  CHECK (plain.tp_init (object, arguments, NULL) == 0);
  CHECK (longer->tp_as_sequence->sq_length (object) == 3);
  CHECK (((lenfunc)PyType_GetSlot (longer, Py_sq_length)) (object) == 3);
  PyObject *text = longer->tp_repr (object);
  CHECK (PyUnicode_CompareWithASCIIString (text, "[1, 2]") == 0);

  PyObject *function = PyCFunction_New (&method, NULL);
  PyCFunctionWithKeywords back = (PyCFunctionWithKeywords)(void (*) (
      void))PyCFunction_GetFunction (function);
  PyObject *pair = back (NULL, arguments, NULL);
  PyObject *four = Py_TYPE (function)->tp_call (function, pair, NULL);
  CHECK (PyTuple_Size (four) == 4);
  PyObject *capsule = PyCapsule_New ((void *)one_more, NULL, NULL);
  CHECK (((lenfunc)PyCapsule_GetPointer (capsule, NULL)) (object) == 3);
  PyObject *all[] = { capsule, four, pair, function, text, object, arguments };
  for (size_t i = 0; i < Py_ARRAY_LENGTH (all); i++)
    Py_DECREF (all[i]);
  CHECK (Py_FinalizeEx () == 0);
}
