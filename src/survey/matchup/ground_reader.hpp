#pragma once

#include "masks/scene.hpp"
#include "model/model.hpp"

namespace limno {

/// The spectrum of each of some points of ground on one flight. It is empty where the flight does not show such ground.
using GroundSpectra = std::vector<std::vector<float>>;

/// The wavelengths in which a flight's ground is compared.
std::vector<double> ground_wavelengths(const Scene& scene);

/// Points of even ground from across a scene, without their reflectance.
std::vector<GroundPoint> choose_ground(const Scene& scene);

/// All are empty unless the scene has the ground's wavelengths.
GroundSpectra read_ground(const Scene& scene, const Ground& ground);

}  // namespace limno
