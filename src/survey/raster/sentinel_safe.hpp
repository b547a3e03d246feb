#pragma once

#include "raster/product.hpp"

namespace limno {

/// Whether this is the metadata at the top of a Sentinel-2 SAFE folder.
bool is_safe_metadata(const Path& path);

/// If the metadata of a SAFE folder above `file` lists it, takes the scale and offset of `product.label` from there.
/// The offset follows the processing baseline and not the date, since old scenes have been processed again.
void describe_from_safe(const Path& file, ImageProduct& product);

}  // namespace limno
