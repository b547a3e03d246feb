#include <algorithm>

#include "core/error.hpp"
#include "model/graph.hpp"

namespace limno {
namespace {

bool is_tree(const Tree& tree, std::size_t input_count) {
  const std::size_t split_count = tree.splits.size();
  if (tree.leaves.size() != split_count + 1 || tree.leaves.size() > max_leaves) return false;
  // Children come after their parents and have one parent each, so there is no cycle and nothing is unreachable.
  std::vector<bool> has_parent(split_count + tree.leaves.size());
  for (std::size_t parent = 0; parent < split_count; ++parent) {
    const Split& split = tree.splits[parent];
    if (split.input >= input_count) return false;
    for (const std::int32_t child : {split.left, split.right}) {
      const std::size_t slot =
          child >= 0 ? static_cast<std::size_t>(child) : split_count + static_cast<std::size_t>(~child);
      if (slot <= parent || slot >= (child >= 0 ? split_count : has_parent.size()) || has_parent[slot]) return false;
      has_parent[slot] = true;
    }
  }
  return true;
}

bool is_sound(const Node& node) {
  const std::size_t inputs = node.inputs.size();
  return std::visit(Overloaded{
                        [&](const Formula& formula) { return is_well_formed(formula, inputs); },
                        [&](const Scaling& scaling) { return inputs == 1 && scaling.spread > 0; },
                        [&](const Linear& linear) { return linear.weights.size() == inputs; },
                        [&](const Forest& forest) {
                          return std::ranges::all_of(forest.trees,
                                                     [&](const Tree& tree) { return is_tree(tree, inputs); });
                        },
                        [&](const Neighbours& form) {
                          return form.count >= 1 && form.count <= max_neighbours && form.count <= form.values.size() &&
                                 form.points.size() == form.values.size() * inputs;
                        },
                    },
                    node.form);
}

}  // namespace

void check(const Graph& graph) {
  std::size_t columns = graph.input_count;
  const auto exists = [&](Column column) { return column < columns; };
  for (const Node& node : graph.nodes) {
    const std::size_t index = columns - graph.input_count;
    if (!std::ranges::all_of(node.inputs, exists)) fail("node {} reads a column that does not come before it", index);
    if (!is_sound(node)) fail("the parts of node {} do not fit together", index);
    ++columns;
  }
  if (!std::ranges::all_of(graph.outputs, exists)) fail("an output is not a column");
}

}  // namespace limno
