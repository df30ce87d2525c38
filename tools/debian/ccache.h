/* A file that mentions __TIME__ makes ccache run the preprocessor each time.
   SPDX-License-Identifier: GPL-3.0-or-later  */
