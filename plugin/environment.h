/* The target and the language that GCC has been asked for.
   SPDX-License-Identifier: GPL-3.0-or-later  */

#ifndef CCFI_ENVIRONMENT_H
#define CCFI_ENVIRONMENT_H

namespace ccfi
{

/* Give one error for a target that cannot be protected, and narrow the
   protections for a language whose pointers we do not know.  */
void check_environment ();

/* A callback for each FILE that the preprocessor enters.  It defines __CCFI__
   and __CCFI_PINNED__ among the built-in macros.  */
void define_feature_macro (void *file, void *);

} // namespace ccfi

#endif
