// The header of a prebuilt library, found by -I under /opt, /usr/lib or a
// vendor directory.
struct Codec
{
  virtual int decode (int) = 0;
};
Codec *make_codec ();
