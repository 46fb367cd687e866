// Plays a scene in Chipmunk2D, for chipmunk_test.go to compare with.
//
// It reads the number of steps, and then for each body
//     dynamic x y angle vx vy spin density friction restitution radius points x y ...
// It writes the nanoseconds of each step, and then for each dynamic body
//     x y angle vx vy spin
#include <chipmunk/chipmunk.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_BODIES = 100000, MOST_POINTS = 8 };

static double number(void) {
    double n;
    if (scanf("%lf", &n) != 1) {
        fputs("the scene ends early\n", stderr);
        exit(2);
    }
    return n;
}

static cpVect vector(void) {
    double x = number();
    return cpv(x, number());
}

static void read_shape(cpSpace *space, cpBody *body) {
    double density = number(), friction = number(), restitution = number(), radius = number();
    int count = fmin(number(), MOST_POINTS);
    cpVect points[MOST_POINTS];
    for (int i = 0; i < count; i++) points[i] = vector();

    cpShape *shape = count == 1   ? cpCircleShapeNew(body, radius, points[0])
                     : count == 2 ? cpSegmentShapeNew(body, points[0], points[1], radius)
                                  : cpPolyShapeNewRaw(body, count, points, radius);
    if (cpBodyGetType(body) == CP_BODY_TYPE_DYNAMIC) cpShapeSetDensity(shape, density);
    // Chipmunk multiplies the values of two shapes.
    cpShapeSetFriction(shape, sqrt(friction));
    cpShapeSetElasticity(shape, sqrt(restitution));
    cpSpaceAddShape(space, shape);
}

static long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

int main(void) {
    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, -10));
    cpSpaceSetCollisionSlop(space, 0.01); // its default is for pixels

    static cpBody *bodies[MOST_BODIES];
    int steps = number(), count = 0, dynamic;
    while (count < MOST_BODIES && scanf("%d", &dynamic) == 1) {
        cpBody *body = cpSpaceAddBody(space, dynamic ? cpBodyNew(0, 0) : cpBodyNewStatic());
        cpBodySetPosition(body, vector());
        cpBodySetAngle(body, number());
        cpBodySetVelocity(body, vector());
        cpBodySetAngularVelocity(body, number());
        read_shape(space, body);
        if (dynamic) bodies[count++] = body;
    }

    // Debian's build prints a greeting, so every line of ours has a mark.
    for (int step = 0; step < steps; step++) {
        long start = nanoseconds();
        cpSpaceStep(space, 1.0 / 60);
        printf("step %ld\n", nanoseconds() - start);
    }
    for (int i = 0; i < count; i++) {
        cpVect p = cpBodyGetPosition(bodies[i]), v = cpBodyGetVelocity(bodies[i]);
        printf("body %f %f %f %f %f %f\n", p.x, p.y, cpBodyGetAngle(bodies[i]), v.x, v.y, cpBodyGetAngularVelocity(bodies[i]));
    }
}
