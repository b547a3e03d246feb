#pragma once

#include <span>
#include <vector>

#include "core/matrix.hpp"
#include "core/random.hpp"

namespace limno {

/// Both lists are in ascending order.
struct Fold {
  Rows training;
  Rows held_out;
};

/// Groups are numbered from 0 without gaps in a whole data set, but a subset may miss some.
std::size_t count_groups(std::span<const std::size_t> groups);

/// Deals whole groups at random into `count` folds of similar size, or one fold for each group where there are fewer.
/// With a class for each row, the classes are dealt in turn, so that each is spread evenly; a group takes its rows'
/// mean.
std::vector<Fold> make_folds(std::span<const std::size_t> groups, std::size_t count, Seed seed,
                             const std::vector<std::size_t>& classes = {});

}  // namespace limno
