/* A library with a secret, for a program that may know nothing of CCFI.  */
#include "secrets.h"

extern "C"
{
  int pin SECRET = 1234;

  GATE int
  check_pin (int guess)
  {
    if (guess < 0)
      throw guess;
    usleep (100);
    return guess == pin;
  }

  int
  survives_throw (void)
  {
    try
      {
	return check_pin (-1);
      }
    catch (int)
      {
	return 1;
      }
  }
}
