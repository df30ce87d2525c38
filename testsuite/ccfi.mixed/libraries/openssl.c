/* Typed stacks and hashes, whose macros cast callbacks, and many getters.
   Needs: libcrypto */
#define OPENSSL_SUPPRESS_DEPRECATED
#include "common.h"
#include "entry.h"
#include <openssl/bio.h>
#include <openssl/lhash.h>
#include <openssl/rand.h>

typedef struct entry ITEM;
DEFINE_STACK_OF (ITEM)

static int
order (const ITEM *const *a, const ITEM *const *b)
{
  return (*a)->key - (*b)->key;
}

static unsigned long
hash (const ITEM *item)
{
  return item->run (item->key);
}

static int
differ (const ITEM *a, const ITEM *b)
{
  return order (&a, &b);
}

static ITEM *
duplicate (const ITEM *item)
{
  return OPENSSL_memdup (item, sizeof *item);
}

static void
release (ITEM *item)
{
  CHECK_ENTRY (*item);
  OPENSSL_free (item);
}

int
main (void)
{
  struct
  {
    CRYPTO_malloc_fn allocate;
    CRYPTO_realloc_fn resize;
    CRYPTO_free_fn release;
  } memory;
  CRYPTO_get_mem_functions (&memory.allocate, &memory.resize, &memory.release);
  memory.release (memory.allocate (8, __FILE__, 0), __FILE__, 0);
  CHECK (RAND_OpenSSL ()->status () == 1);

  BIO *bio = BIO_new (BIO_s_mem ());
  BIO_METHOD *method = BIO_meth_new (BIO_TYPE_SOURCE_SINK, "copy");
  BIO_meth_set_puts (method, BIO_meth_get_puts (BIO_s_mem ()));
  CHECK (BIO_meth_get_puts (method) (bio, "abc") == 3);
  CHECK (BIO_meth_get_ctrl (BIO_s_mem ()) (bio, BIO_CTRL_PENDING, 0, NULL)
	 == 3);
  BIO_meth_free (method);
  BIO_free (bio);

  ITEM items[] = { ENTRY (3), ENTRY (1), ENTRY (2) };
  OPENSSL_LHASH *table = OPENSSL_LH_new ((OPENSSL_LH_HASHFUNC)hash,
					 (OPENSSL_LH_COMPFUNC)differ);
  STACK_OF (ITEM) *stack = sk_ITEM_new (order);
  for (int i = 0; i < 3; i++)
    {
      sk_ITEM_push (stack, &items[i]);
      OPENSSL_LH_insert (table, &items[i]);
    }
  CHECK (OPENSSL_LH_retrieve (table, &ENTRY (2)) == &items[2]);
  OPENSSL_LH_free (table);
  sk_ITEM_sort (stack);
  const ITEM *first = sk_ITEM_value (stack, 0),
	     *last = sk_ITEM_value (stack, 2);
  CHECK (sk_ITEM_set_cmp_func (stack, NULL) (&first, &last) == -2);
  sk_ITEM_pop_free (sk_ITEM_deep_copy (stack, duplicate, release), release);
  sk_ITEM_free (stack);
}
