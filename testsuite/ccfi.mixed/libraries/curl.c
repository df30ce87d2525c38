/* Callbacks among variable arguments, and a record that libcurl allocates.
   Needs: libcurl */
#include "common.h"
#include <curl/curl.h>

struct sink
{
  size_t (*take) (char *, size_t, size_t, void *);
  size_t total;
};

static size_t
count (UNUSED char *data, size_t size, size_t n, void *total)
{
  *(size_t *)total += size * n;
  return size * n;
}

static size_t
forward (char *data, size_t size, size_t n, void *context)
{
  struct sink *sink = context;
  return sink->take (data, size, n, &sink->total);
}

OPAQUE static void
set (CURL *handle, CURLoption option, void *value)
{
  CHECK ((curl_easy_setopt)(handle, option, value) == CURLE_OK);
}

int
main (void)
{
  CHECK (curl_global_init_mem (CURL_GLOBAL_DEFAULT, malloc, free, realloc,
			       strdup, calloc)
	 == CURLE_OK);
  struct sink sink = { count, 0 };
  CURL *first = curl_easy_init ();
  set (first, CURLOPT_URL, "file:///proc/self/exe");
  set (first, CURLOPT_PROXY, "");
  set (first, CURLOPT_RANGE, "0-99");
  set (first, CURLOPT_WRITEDATA, &sink);
  set (first, CURLOPT_PRIVATE, (void *)forward);
  curl_easy_setopt (first, CURLOPT_WRITEFUNCTION, forward);
  CHECK (curl_easy_perform (first) == CURLE_OK && sink.total == 100);

  CURL *second = curl_easy_duphandle (first);
  curl_easy_cleanup (first);
  curl_write_callback back = NULL;
  CHECK (curl_easy_getinfo (second, CURLINFO_PRIVATE, (char **)&back)
	 == CURLE_OK);
  CHECK (back ("abc", 1, 3, &sink) == 3);
  set (second, CURLOPT_WRITEFUNCTION, (void *)count);
  set (second, CURLOPT_WRITEDATA, &sink.total);
  CHECK (curl_easy_perform (second) == CURLE_OK && sink.total == 203);
  curl_easy_cleanup (second);
  curl_global_cleanup ();
}
