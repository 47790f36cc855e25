/* Where a surface lies and how it spreads, integrated exactly, so that the tessellation does not matter. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    double area;
    Vec3 centroid;
    Mat3 axes;    /* a rotation; its rows are the principal axes, widest first, each of either sign */
    Vec3 spread;  /* the standard deviation along each axis */
    float radius; /* of the ball about the centroid that holds the mesh */
} Moments;

Moments mesh_moments(const Mesh *mesh);

/* The integrals of x³, y³ and z³ over the surface. On a posed mesh, their signs tell which way it leans. */
Vec3 mesh_third_moments(const Mesh *mesh);

/* The sides of the box along the rows of `axes`. */
Vec3 mesh_box_sides(const Mesh *mesh, const Mat3 *axes);

/* The mesh about its centroid, along its principal axes, and enlarged by `scale`. It shares the faces. */
Mesh mesh_posed(const Mesh *mesh, const Moments *moments, float scale, Arena *arena);
