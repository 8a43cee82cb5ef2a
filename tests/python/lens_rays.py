"""Each pixel's ray, from OpenCV and from COLMAP's published projections, and with no code of Scree's."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

ONE_FOCAL_LENGTH = {
    *("SIMPLE_PINHOLE", "SIMPLE_RADIAL", "RADIAL", "SIMPLE_DIVISION"),
    *("SIMPLE_FISHEYE", "SIMPLE_RADIAL_FISHEYE", "RADIAL_FISHEYE"),
}
OPENCV_MODELS = {"SIMPLE_PINHOLE", "PINHOLE", "SIMPLE_RADIAL", "RADIAL", "OPENCV", "FULL_OPENCV"}
OPENCV_FISHEYE_MODELS = {"SIMPLE_FISHEYE", "FISHEYE", "SIMPLE_RADIAL_FISHEYE", "RADIAL_FISHEYE", "OPENCV_FISHEYE"}


@dataclass(frozen=True)
class Lens:
    model: str
    size: tuple[int, int]
    focal: tuple[float, float] = (1, 1)
    center: tuple[float, float] = (0, 0)
    distortion: tuple[float, ...] = ()

    @property
    def matrix(self):
        return np.array([[self.focal[0], 0, self.center[0]], [0, self.focal[1], self.center[1]], [0, 0, 1]], float)

    @property
    def parameters(self):
        """As in COLMAP's cameras.txt."""
        if self.model == "EQUIRECTANGULAR":
            return self.size
        return (*self.focal[: 1 if self.model in ONE_FOCAL_LENGTH else 2], *self.center, *self.distortion)

    @property
    def measures_range(self):
        """Whether its depth is along the ray, and not along the axis."""
        return "FISHEYE" in self.model or self.model in ("EUCM", "EQUIRECTANGULAR")

    def resized(self, size):
        scale = np.divide(size, self.size)
        return replace(self, size=size, focal=tuple(scale * self.focal), center=tuple(scale * self.center))

    def pixels(self, step=1):
        """(H, W, 2): the centres of every `step`th pixel."""
        return np.stack(np.meshgrid(*(np.arange(0, side, step) + 0.5 for side in self.size)), axis=-1)

    def coefficients(self, count):
        return np.pad(np.array(self.distortion, float), (0, count - len(self.distortion)))


def _series(square, *coefficients):
    """1 + c0 * square + c1 * square^2 + ..."""
    return np.polynomial.polynomial.polyval(square, [1, *coefficients])


def _tangential(at, p1, p2):
    """OpenCV's terms."""
    return 2 * at * (p2 * at.real + p1 * at.imag) + np.abs(at) ** 2 * (p2 + 1j * p1)


def project(lens, angles):
    """COLMAP's projection to normalized image coordinates. Points of a plane are complex numbers here: a ray is its
    angle from the axis times its unit direction around it, which holds behind the camera too."""
    theta = np.maximum(np.abs(angles), 1e-100)
    around, sine, cosine, k = angles / theta, np.sin(theta), np.cos(theta), lens.coefficients(12)
    if lens.model in OPENCV_MODELS:
        at, square = around * sine / cosine, (sine / cosine) ** 2
        return at * _series(square, k[0], k[1], k[4]) / _series(square, *k[5:8]) + _tangential(at, k[2], k[3])
    if lens.model in OPENCV_FISHEYE_MODELS:
        return angles * _series(theta**2, *k[:4])
    if lens.model == "THIN_PRISM_FISHEYE":
        radial = angles * _series(theta**2, k[0], k[1], k[4], k[5])
        return radial + _tangential(angles, k[2], k[3]) + (k[6] + 1j * k[7]) * theta**2
    if lens.model == "RAD_TAN_THIN_PRISM_FISHEYE":
        at = angles * _series(theta**2, *k[:6])
        square = np.abs(at) ** 2
        return at + _tangential(at, k[7], k[6]) + (k[8] + 1j * k[10]) * square + (k[9] + 1j * k[11]) * square**2
    if lens.model == "FOV":
        return around * np.arctan(2 * np.tan(theta) * np.tan(k[0] / 2)) / k[0]
    if lens.model == "EUCM":
        return around * sine / (k[0] * np.sqrt(k[1] * sine**2 + cosine**2) + (1 - k[0]) * cosine)
    assert lens.model in ("SIMPLE_DIVISION", "DIVISION")
    return around * 2 * sine / (cosine + np.sqrt(cosine**2 - 4 * k[0] * sine**2))


def _normalized(lens, pixels):
    at = (pixels - lens.center) / lens.focal
    return at[..., 0] + 1j * at[..., 1]


@np.errstate(all="ignore")
def inverted_rays(lens, pixels):
    """Solves `project` by Newton's method. NaN where no ray lands before the distortion stops growing."""
    thetas = np.linspace(0, np.pi if lens.measures_range else np.pi / 2, 4096, endpoint=False)
    radii = (project(lens, thetas + 0j) - project(lens, -thetas + 0j)).real / 2
    growing = np.logical_and.accumulate(np.diff(radii, prepend=-1) > 0)
    wanted = _normalized(lens, pixels)
    angles = np.exp(1j * np.angle(wanted)) * np.interp(np.abs(wanted), radii[growing], 0.995 * thetas[growing])
    for _ in range(10):
        at = project(lens, angles)
        by_x, by_y = ((project(lens, angles + step) - at) / 1e-7 for step in (1e-7, 1e-7j))
        miss = wanted - at
        angles += ((miss.conj() * by_y).imag + 1j * (by_x.conj() * miss).imag) / (by_x.conj() * by_y).imag
    theta = np.abs(angles)
    found = (np.abs(project(lens, angles) - wanted) < 1e-8) & (theta <= thetas[growing][-1] + thetas[1])
    sideways = angles * np.sinc(theta / np.pi)
    return np.where(found[..., None], np.stack([sideways.real, sideways.imag, np.cos(theta)], axis=-1), np.nan)


def opencv_rays(lens, pixels):
    """NaN where OpenCV has no such model, or its ray does not project back to the pixel, as past 90 degrees."""
    points, still = pixels.reshape(-1, 1, 2), np.zeros(3)
    criteria = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 200, 1e-10)
    if lens.model in OPENCV_MODELS:
        k, project_points = lens.coefficients(8), cv2.projectPoints
        plane = cv2.undistortPointsIter(points, lens.matrix, k, None, None, criteria)
    elif lens.model in OPENCV_FISHEYE_MODELS:
        k, project_points = lens.coefficients(4), cv2.fisheye.projectPoints
        plane = cv2.fisheye.undistortPoints(points, lens.matrix, k, criteria=criteria)
    else:
        return np.full((*pixels.shape[:-1], 3), np.nan)
    rays = np.concatenate([plane, np.ones((len(plane), 1, 1))], axis=-1)
    miss = np.linalg.norm(project_points(rays, still, still, lens.matrix, k)[0] - points, axis=-1, keepdims=True)
    rays /= np.linalg.norm(rays, axis=-1, keepdims=True)
    return np.where(miss < 1e-6, rays, np.nan).reshape(*pixels.shape[:-1], 3)


def camera_rays(lens, pixels):
    """Origins and unit directions in OpenCV's axes. They are OpenCV's own wherever it has one."""
    if lens.model == "ORTHOGRAPHIC":
        at = _normalized(lens, pixels)
        origins = np.stack([at.real, at.imag, np.zeros(at.shape)], axis=-1)
        return origins, np.broadcast_to([0.0, 0, 1], origins.shape)
    if lens.model == "EQUIRECTANGULAR":
        right, down = np.moveaxis((pixels / lens.size - 0.5) * (2 * np.pi, np.pi), -1, 0)
        return np.zeros(3), np.stack([np.cos(down) * np.sin(right), np.sin(down), np.cos(down) * np.cos(right)], -1)
    inverted, opencv = inverted_rays(lens, pixels), opencv_rays(lens, pixels)
    return np.zeros(3), np.where(np.isnan(opencv + inverted), inverted, opencv)
