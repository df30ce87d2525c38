/* A file that mentions __TIME__ makes a cache run the preprocessor each time.
   SPDX-License-Identifier: GPL-3.0-or-later  */
