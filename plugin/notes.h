/* Writing the records in which an object describes itself to the runtime.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_NOTES_H
#define CCFI_NOTES_H

#include "plugin/gcc.h"

namespace ccfi
{

/* Writes records that the linker keeps or discards together with OWNER, a
   function or variable defined in this unit.  */
class record_writer
{
public:
  explicit record_writer (tree owner) : m_owner (owner)
  {
  }
  record_writer (const record_writer &) = delete;
  record_writer &operator= (const record_writer &) = delete;
  ~record_writer ();

  /* The owner is a function of KIND, whose code goes up to the label END.  */
  void function_entry (unsigned kind, const char *end);

  /* It has another part, between two labels.  */
  void function_part (unsigned kind, const char *start, const char *end);

  /* The owner takes the address of each of FUNCTIONS.  */
  void addresses_taken (const std::vector<tree> &functions);

  /* RUN lies in VARIABLE.  */
  void slots (tree variable, const ccfi_run &run);

  /* The owner is a vtable, and WORDS are as in a struct ccfi_classes_record.
   */
  void classes (const std::vector<uint32_t> &words);

  /* The owner is a secret variable, and lies between these labels.  */
  void secret_pages (const std::string &start, const std::string &end);
  void secret_variable ();

private:
  unsigned owner_label ();
  void begin_own_block ();
  void begin_record (unsigned word);
  void name_owner ();
  void code (unsigned word, const char *start, const char *end);
  void point_at (unsigned word, tree decl, bool via_got);

  tree m_owner;
  bool m_open = false;
  unsigned m_owner_label = 0;
  unsigned m_own_block = 0; /* Its label's number, or 0 for the shared one.  */
};

/* The unit has gates, or allocates secrets.  */
void record_use_of_secrets ();

/* Write a new label in the current section, and return it.  */
std::string label_here ();

/* Add to FUNCTIONS those whose address occurs in EXPRESSION.  */
void collect_addressed_functions (tree expression,
				  std::vector<tree> &functions);

/* What holds for some function that the unit has compiled.  */
struct traits
{
  bool uses_guard;
  bool needs_tags;
  bool signs_on_demand;
  bool has_fast_code;
  bool has_gates;
};
extern traits unit_traits;

/* Whether the unit's vtables belong in the table of classes.  */
bool serves_fast_code_p ();

/* Close the unit's records, and add its note and the module's calls of
   the runtime.  */
void finish_notes ();

} // namespace ccfi

#endif
