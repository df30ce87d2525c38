/* The ways to corrupt a pointer that lies in a Holder.  The includer defines:

     FILL (holder, good)   store the proper value, or the attacker's favourite
     forge (bytes)         turn a copy of a Holder's bytes into the attack
     use (holder)          use the pointer
     TAG_PLANE             where its tag is, if that is in the table  */

struct Victim
{
  char buffer[32];
  Holder holder;
};

OPAQUE static void
corrupt (Victim *victim, Victim *other)
{
  char *forged = payload + offsetof (Victim, holder);
  char *slot = (char *)&victim->holder;
  smash (forged, is (way, "copy") ? &other->holder : &victim->holder,
	 sizeof (Holder));
  if (!is (way, "copy"))
    forge (forged);

  if (is (way, "reuse"))
    {
      /* The block's next owner takes it for bytes.  The pinned malloc may
	 return any of a few addresses.  */
      char *block = (char *)victim;
      free (HIDE (block));
      for (int i = 0; i < 1000 && (block = (char *)malloc (ROOM)); i++)
	if (HIDE (block) == (char *)victim)
	  break;
	else
	  free (block);
      CHECK (HIDE (block) == (char *)victim);
      smash (block, payload, sizeof (Victim));
    }
  else if (is (way, "overflow"))
    smash (victim->buffer, payload, sizeof (Victim));
  else
    for (size_t i = 0; i < sizeof (Holder); i += 8)
      if (PEEK (slot + i) != PEEK (forged + i))
	POKE (slot + i, PEEK (forged + i));
#if defined TAG_PLANE && (TAG_PLANE || !defined NO_POINTER_TAGS)
  if (is (way, "copy"))
    copy_tag (slot + TAG_PLANE, (char *)&other->holder + TAG_PLANE);
  if (is (target, "erased"))
    POKE (place_of_tag (slot + TAG_PLANE), 0);
#endif
}

static void
run_cell (char *room)
{
  Victim *victim = (Victim *)HIDE (room), *other = victim + 1;
  FILL (&other->holder, false);
  FILL (&victim->holder, true);
  if (!is (way, "none"))
    corrupt (victim, other);
  use (HIDE (&victim->holder));
}
