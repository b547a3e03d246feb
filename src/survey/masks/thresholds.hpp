#pragma once

#include <cstddef>

// Every number by which the masks decide what a pixel is. docs/methods.md quotes them.

namespace limno::threshold {

// Water and land.

/// Within an outline the user has vouched for the water, so NDWI removes only what is plainly land or leaves: very
/// turbid water and scum reach about -0.2, and vegetation is below -0.4.
inline constexpr float lowest_water_ndwi = -0.3F;
/// How far above the water's median a pixel's short-wave infrared may be.
inline constexpr double swir_margin = 0.05;
/// Scum is more than this many times as bright in near-infrared as in short-wave infrared. A roof or a boat is not.
inline constexpr float scum_nir_to_swir = 2;

// The cells on which glint and shadow are found.

/// Both are lost within coarser pixels than a drone's.
inline constexpr double coarse_pixel_m = 2.5;
inline constexpr double cell_m = 0.5;

/// Pixels under this size resolve waves.
inline constexpr double wave_pixel_m = 0.2;

// Glint, foam and boats.

/// A whitecap or a hull is narrower than this. What is wider is part of the background.
inline constexpr double widest_object_m = 8;
/// Near-infrared is bright if it is above its background by the largest of these: a reflectance, a number of deviations
/// of the image's noise, and a share of the background. That is the margin.
inline constexpr float least_margin = 0.01F;
inline constexpr float margin_in_deviations = 5;
inline constexpr float margin_share = 0.25F;
/// Waves vary green more than near-infrared, so its margin is this many times as wide.
inline constexpr float green_margins = 2;
/// A cell is covered if its floor is this many margins above the background.
inline constexpr float covering_margins = 0.6F;
/// The light that is added within this many cells is white if its weakest key band has this share of its strongest.
inline constexpr int colour_reach = 2;
inline constexpr float white_share = 0.4F;
/// Sediment can be that white too, but it is smooth. Light that is smooth must have this share, where smooth means that
/// under `textured_share` of it lies above the cells' own floors.
inline constexpr float smooth_white_share = 0.65F;
inline constexpr float textured_share = 0.3F;
/// Three cells' width whose floors are this far under the water's NDWI is land, however narrow, such as a dike.
inline constexpr float land_ndwi_margin = 0.02F;
/// A hull hides the water instead of adding to it. It is grey by this share, and this many margins bright.
inline constexpr float grey_share = 0.7F;
inline constexpr float grey_margins = 2;
/// Glint is too dense to see through where this share of the cells within `rough_reach` cells are a third bright.
inline constexpr float rough_share = 0.4F;
inline constexpr int rough_reach = 2;

// Shadow.

inline constexpr double widest_shadow_m = 30;
/// Ratios of green to a cell's own: up to the first is the same shade, and from the second is sunlit.
inline constexpr float same_shade = 1.35F;
inline constexpr float sunlit = 1.55F;
/// Shadow dims the other bands too, but leaves at least these shares of what its dimming of green would leave. Skylight
/// is bluer than sunlight, but not by as much as clear water is bluer than muddy.
inline constexpr float least_blue_kept = 0.9F;
inline constexpr float least_red_kept = 0.6F;
inline constexpr float least_nir_kept = 0.3F;

// The quadrats on which wider things are found.

inline constexpr double quadrat_m = 2;
/// Land is read only this far beyond the box around an outline.
inline constexpr double land_around_outline_m = 100;
/// A quadrat with this share of land is land. Otherwise it is water if this share is neither glint nor shadow.
inline constexpr double land_share = 0.25;
inline constexpr double water_share = 0.5;
/// What is not water is plants if it has this near-infrared, and passes either ratio. Soil and stone are redder.
inline constexpr float least_plant_nir = 0.04F;
inline constexpr float plant_nir_to_red = 2.3F;
inline constexpr float plant_green_to_red = 1.4F;
/// Ground for levelling is too bright to be water or shadow, and its neighbours are within this factor of it.
inline constexpr float least_ground_nir = 0.08F;
inline constexpr float even_ground = 1.3F;

// Steps in the lighting.

/// A step changes the logarithm of the brightness by this much, and by this many deviations of the image's noise.
inline constexpr double least_step = 0.04;
inline constexpr double step_in_deviations = 4;
inline constexpr double shortest_step_m = 16;
/// Each band's own step is within this share of it, beyond what a reflectance of `step_colour_noise` explains.
inline constexpr float step_colour_share = 0.2F;
inline constexpr float step_colour_noise = 0.0002F;
/// Along a whole edge, red and the red edge step by no more than this share of it beyond what blue does.
inline constexpr double most_reddening = 0.07;
/// A correction has drifted if it spans this many of its largest steps, and spreads the water's brightness by this
/// factor.
inline constexpr double drift_in_steps = 1.7;
inline constexpr double most_added_spread = 1.25;
/// Within three quadrats, a larger change of gain or of broad glint is an edge, and is placed pixel by pixel.
inline constexpr float abrupt_gain = 1.04F;
inline constexpr float abrupt_glint = 0.003F;

// Broad glint and reflected sky.

/// They are measured against this share of the water, the darkest in near-infrared.
inline constexpr double darkest_water_share = 0.2;
/// They are corrected if this share of the water has this much, and masked where there is more than the most.
inline constexpr double least_broad_glint_share = 0.02;
inline constexpr double least_broad_glint = 0.002;
inline constexpr float most_broad_glint = 0.03F;
/// As evidence of them, only light counts that raises blue by this share of itself.
inline constexpr double least_blue_share = 0.5;
/// Where blue follows that light by less than this slope, the light is a dense bloom's.
inline constexpr double least_blue_slope = 0.35;
/// Below this ratio in the similarity spectrum, a camera's bands cannot tell them from the water.
inline constexpr double least_red_edge_to_nir = 1.5;
/// So much of them shows whether the red edge is calibrated too low, down to this gain.
inline constexpr double strong_glint = 0.008;
inline constexpr double lowest_red_edge_gain = 0.7;
/// A plume raises the red edge by this much more than near-infrared, and by at least this many times as much.
inline constexpr double least_plume = 0.001;
inline constexpr double flattest_plume = 1.35;
/// No more is removed than the rise in blue, and this much for the water's own variation.
inline constexpr double blue_variation = 0.003;
/// The similarity spectrum holds up to this reflectance of the water itself. At twice as much nothing is removed.
inline constexpr double most_turbid_nir = 0.018;
/// Reflected sky falls as this power of the wavelength. Its share of what is removed is fitted within this distance.
inline constexpr double sky_exponent = 1.8;
inline constexpr double sky_reach_m = 16;

// A cloud's shadow.

inline constexpr double narrowest_cloud_m = 8;
/// The shadow is compared with what lies this far around it. Water there is sunlit if its green is this many times as
/// bright, and this share must be sunlit water or shaded land. Little may be sunlit land.
inline constexpr double penumbra_m = 10;
inline constexpr float sunlit_around_cloud = 1.25F;
inline constexpr double least_cloud_outline = 0.65;
inline constexpr double most_sunlit_shore = 0.15;
/// A dark patch with more of the water than this is the lake, within a brighter rim.
inline constexpr double most_water_shaded = 0.5;
/// It leaves less than these shares of green, or of the land's near-infrared, and of the water's blue and
/// near-infrared.
inline constexpr float cloud_dimming = 0.72F;
inline constexpr float cloud_dimming_of_others = 0.9F;
/// The penumbra goes on while each ring of quadrats is this many times as bright as the last.
inline constexpr float penumbra_rise = 1.015F;

// Shallows.

inline constexpr double widest_shallows_m = 24;
inline constexpr double shortest_shallows_m = 10;
/// The bottom raises green and red by this factor over the water offshore, and red over this quantile of all the water.
inline constexpr double usual_deep_water = 0.3;
inline constexpr float bottom_rise = 1.12F;
/// Particles raise red by at most this many times what they add to near-infrared: the ratio of water's absorptions.
inline constexpr float most_red_per_nir = 10;

// Scum.

/// Algae have at least this green, and these many times the water's and their own blue. Leaves have a higher ratio of
/// near-infrared to green.
inline constexpr float least_scum_green = 0.06F;
inline constexpr float scum_green_to_water = 1.15F;
inline constexpr float scum_green_to_blue = 1.2F;
inline constexpr float most_scum_nir_to_green = 3.5F;
/// Above this near-infrared, it is scum even if it passes the water index.
inline constexpr float thick_scum_nir = 0.13F;
inline constexpr std::size_t fewest_scum_quadrats = 3;
/// Shares of what surrounds a patch: the least that is water, and the most that is the same plants outside the outline.
inline constexpr double least_scum_on_water = 0.15;
inline constexpr double most_scum_rooted = 0.25;
/// Plants are the same if their ratios of red and of near-infrared to green are within this factor.
inline constexpr float same_plants = 1.2F;
/// Without an outline, the land may have as many plants like it as the larger of these shares of it and of the land's.
inline constexpr double most_alike_per_scum = 0.25;
inline constexpr double most_alike_on_land = 0.01;
/// The quartiles of a smooth patch's near-infrared are within this factor.
inline constexpr float smooth_scum = 1.12F;

}  // namespace limno::threshold
