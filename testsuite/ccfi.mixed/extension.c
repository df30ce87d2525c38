/* A hardened module for the stock Python, which fills in its type's slots.  */
#include <Python.h>

#include "ops.h"
static struct state
{
  int (*run) (int);
} state = { wanted };
static void
destroy (PyObject *self)
{
  Py_TYPE (self)->tp_free (self);
}
static PyObject *
create (PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
  (void)arguments, (void)keywords;
  return type->tp_alloc (type, 0);
}
static PyObject *
apply (PyObject *self, PyObject *callable)
{
  PyObject *arguments = Py_BuildValue ("(Oi)", self, state.run (1));
  PyObject *result = Py_TYPE (callable)->tp_call (callable, arguments, NULL);
  Py_DECREF (arguments);
  return result;
}
static PyObject *
corrupt (PyObject *self, PyObject *unused)
{
  struct ops o;
  (void)self, (void)unused;
  fill (&o);
  POKE (&state.run, UNWANTED ());
  Py_RETURN_NONE;
}
static PyMethodDef methods[] = { { "apply", apply, METH_O, NULL },
				 { "corrupt", corrupt, METH_NOARGS, NULL },
				 { 0 } };
static PyTypeObject thing
    = { .ob_base = PyVarObject_HEAD_INIT (NULL, 0).tp_name = "hardened.Thing",
	.tp_basicsize = sizeof (PyObject),
	.tp_flags = Py_TPFLAGS_BASETYPE,
	.tp_new = create,
	.tp_dealloc = destroy,
	.tp_methods = methods };
static PyModuleDef definition
    = { PyModuleDef_HEAD_INIT, .m_name = "hardened" };
PyMODINIT_FUNC
PyInit_hardened (void)
{
  PyObject *module = PyModule_Create (&definition);
  return PyModule_AddType (module, &thing) ? NULL : module;
}
