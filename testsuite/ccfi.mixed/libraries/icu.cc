// Objects from ICU's factories, a subclass that it clones, and C callbacks.
// Needs: icu-i18n icu-uc
#include "common.h"
#include <memory>
#include <unicode/brkiter.h>
#include <unicode/translit.h>
#include <unicode/ucnv.h>
#include <unicode/uiter.h>

struct Masker : icu::Transliterator
{
  Masker () : Transliterator ("Any-Mask", nullptr)
  {
  }
  Masker *
  clone () const override
  {
    return new Masker (*this);
  }
  UClassID
  getDynamicClassID () const override
  {
    static char id;
    return &id;
  }
  void
  handleTransliterate (icu::Replaceable &text, UTransPosition &place,
		       UBool) const override
  {
    for (; place.start < place.limit; place.start++)
      text.handleReplaceBetween (place.start, place.start + 1, "*");
  }
};

int
main ()
{
  UErrorCode status = U_ZERO_ERROR;
  icu::Transliterator::registerInstance (new Masker);
  std::unique_ptr<icu::Transliterator> chain (
      icu::Transliterator::createInstance ("[A] Upper; Any-Mask",
					   UTRANS_FORWARD, status));
  icu::UnicodeString text = "bAn";
  chain->transliterate (text);
  CHECK (text == "b*n" && chain->countElements () == 2);
  delete chain->getElement (1, status).clone ();

  std::unique_ptr<icu::BreakIterator> words (
      icu::BreakIterator::createWordInstance ("en", status));
  text = "one two";
  words->setText (text);
  int32_t (icu::BreakIterator::*step) () = &icu::BreakIterator::next;
  CHECK ((words.get ()->*step) () == 3);
  icu::Locale locale = icu::Locale::getFrance ();
  CHECK (HIDE (&locale)->getDynamicClassID ()
	 == icu::Locale::getStaticClassID ());

  UCharIterator letters;
  uiter_setUTF8 (&letters, "xy", 2);
  UCharIterator copy = letters;
  CHECK (letters.next (&letters) == 'x' && copy.current (&copy) == 'x');

  UConverter *converter = ucnv_open ("US-ASCII", &status);
  struct
  {
    UConverterFromUCallback action;
    const void *context;
  } old;
  ucnv_setFromUCallBack (converter, UCNV_FROM_U_CALLBACK_SKIP, nullptr,
			 &old.action, &old.context, &status);
  old.action (old.context, nullptr, nullptr, 0, 0, UCNV_RESET, &status);
  ucnv_close (converter);
  CHECK (U_SUCCESS (status));
}
