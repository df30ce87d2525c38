/* A slot holds its old or its new callback, whenever a store or a copy to it
   is interrupted: by a fault whose handler saves or restores the page, or by a
   fault or a timer whose handler never returns.  */
#include "interrupted-store.h"
