// Rolls balls into a pyramid of boxes.
// SPDX-License-Identifier: GPL-3.0-or-later

#include "box2d/box2d.h"

#include <cstdio>

static void
add_body (b2World &world, const b2Shape &shape, b2Vec2 position, float speed)
{
  b2BodyDef body;
  body.type = b2_dynamicBody;
  body.position = position;
  body.linearVelocity.x = speed;
  world.CreateBody (&body)->CreateFixture (&shape, 5);
}

int
main ()
{
  b2World world ({ 0, -10 });
  b2BodyDef ground;
  b2EdgeShape floor;
  floor.SetTwoSided ({ -200, 0 }, { 200, 0 });
  world.CreateBody (&ground)->CreateFixture (&floor, 0);

  const int rows = 24;
  b2PolygonShape box;
  box.SetAsBox (0.5F, 0.5F);
  for (int row = 0; row < rows; row++)
    for (int column = row; column < rows; column++)
      add_body (world, box,
		{ 1.125F * float (column) - 0.5625F * float (row),
		  0.75F + 1.25F * float (row) },
		0);

  b2CircleShape ball;
  ball.m_radius = 0.7F;
  for (int step = 0; step < 600; step++)
    {
      if (step % 20 == 0)
	add_body (world, ball, { -15, 4 }, 40);
      world.Step (1.0F / 60, 8, 3);
    }
  for (const b2Body *body = world.GetBodyList (); body;
       body = body->GetNext ())
    std::printf ("%.3f %.3f\n", body->GetPosition ().x,
		 body->GetPosition ().y);
}
