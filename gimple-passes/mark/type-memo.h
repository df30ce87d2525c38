/* Answers about types, worked out once.  A type may be a member of another
   many times over, at every level, so a plain walk takes exponential time.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_TYPE_MEMO_H
#define CCFI_TYPE_MEMO_H

#include "plugin/gcc.h"

namespace ccfi
{

template <typename Answer> class type_memo
{
public:
  /* Return what COMPUTE says of TYPE.  It may ask about TYPE's members.  */
  template <typename Compute>
  const Answer &
  get (tree type, Compute compute)
  {
    /* Between our passes, "free_lang_data" changes the types.  */
    if (std::exchange (m_pass, current_pass) != current_pass)
      m_answers.clear ();
    std::pair key (TYPE_UID (type), COMPLETE_TYPE_P (type));
    auto known = m_answers.find (key);
    if (known == m_answers.end ())
      known = m_answers.emplace (key, compute ()).first;
    return known->second;
  }

private:
  const opt_pass *m_pass = nullptr;
  std::map<std::pair<unsigned, bool>, Answer> m_answers;
};

} // namespace ccfi

#endif
