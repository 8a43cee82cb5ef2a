"""A ray caster in float64 that shares nothing with the renderer."""

import numpy as np

CHUNK = 64


class RayCaster:
    """Rays and edges are lines in Pluecker coordinates: a ray that hits passes all three edges on the same side.

    A tree of bounding spheres holds runs of CHUNK triangles, so keep neighbours together.
    """

    def __init__(self, corners):
        self.corners = np.asarray(corners, float)
        following = np.roll(self.corners, -1, axis=1)
        sides = following - self.corners
        self._edges = np.concatenate([np.cross(self.corners, following), sides], axis=2)
        self._normals = np.cross(sides[:, 0], sides[:, 1])
        self._offsets = np.sum(self._normals * self.corners[:, 0], axis=1)
        self._tree = self._node(0, len(self.corners))

    def _node(self, first, end):
        low, high = self.corners[first:end].min(axis=(0, 1)), self.corners[first:end].max(axis=(0, 1))
        # A line's moment about the sphere's centre is as long as its distance from it.
        to_moment = np.concatenate([np.cross(np.eye(3), (low + high) / 2), np.eye(3)])
        middle = first + -(-(end - first) // (2 * CHUNK)) * CHUNK
        children = [self._node(first, middle), self._node(middle, end)] if end - first > CHUNK else []
        return slice(first, end), to_moment, 1.001 * np.sum((high - low) ** 2) / 4, children

    @np.errstate(divide="ignore", invalid="ignore")
    def cast(self, origins, directions):
        """The nearest triangle of each unit ray, or -1, and its distance, or 0. A NaN direction hits nothing."""
        shape = directions.shape[:-1]
        origins, directions = np.broadcast_to(origins, directions.shape).reshape(-1, 3), directions.reshape(-1, 3)
        triangles, distances = np.full(len(origins), -1), np.full(len(origins), np.inf)
        pending = [(self._tree, np.arange(len(origins)), np.hstack([directions, np.cross(origins, directions)]))]
        while pending:
            (run, to_moment, radius_squared, children), rays, lines = pending.pop()
            moments = lines @ to_moment
            near = np.einsum("ij,ij->i", moments, moments) <= radius_squared
            rays, lines = rays[near], lines[near]
            if children or not len(rays):
                pending += [(child, rays, lines) for child in children if len(rays)]
                continue
            a, b, c = (lines @ self._edges[run, i].T > 0 for i in range(3))
            ray, hit = np.nonzero((a == b) & (b == c))
            ray, hit = rays[ray], hit + run.start
            normals = self._normals[hit]
            along = (self._offsets[hit] - np.sum(origins[ray] * normals, 1)) / np.sum(directions[ray] * normals, 1)
            np.minimum.at(distances, ray[along > 0], along[along > 0])
            nearest = distances[ray] == along
            triangles[ray[nearest]] = hit[nearest]
        return triangles.reshape(shape), np.where(triangles < 0, 0, distances).reshape(shape)
