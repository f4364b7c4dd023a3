#include "lab/tracking/identity_score.h"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/maximum_weighted_matching.hpp>
#include <optional>

namespace eyelid::lab {
namespace {

constexpr float kSameBoxOverlap = 0.5F;  // The threshold that MOTChallenge uses.

std::optional<Box> InterpolatedBox(const vision::Trajectory& trajectory, Time time) {
  const auto after = std::ranges::lower_bound(trajectory, time, {}, &vision::Waypoint::time);
  if (after == trajectory.end()) return std::nullopt;
  if (after->time == time) return after->box;
  if (after == trajectory.begin()) return std::nullopt;
  const vision::Waypoint& before = *std::prev(after);
  return Interpolate(
      before.box, after->box,
      static_cast<float>(Seconds(time - before.time) / Seconds(after->time - before.time)));
}

int64_t CountAgreeing(const vision::Trajectory& truth, const vision::Trajectory& ours) {
  return std::ranges::count_if(truth, [&](const vision::Waypoint& there) {
    const std::optional<Box> box = InterpolatedBox(ours, there.time);
    return box && Iou(*box, there.box) >= kSameBoxOverlap;
  });
}

}  // namespace

double IdentityF1(std::span<const vision::Trajectory> truth,
                  std::span<const vision::Trajectory> ours, std::span<const Time> frames) {
  using Graph =
      boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property,
                            boost::property<boost::edge_weight_t, int64_t>>;
  Graph pairs(truth.size() + ours.size());
  int64_t boxes = 0;
  for (size_t i = 0; i < truth.size(); ++i) {
    boxes += std::ssize(truth[i]);
    for (size_t j = 0; j < ours.size(); ++j) {
      if (const int64_t agreeing = CountAgreeing(truth[i], ours[j]))
        add_edge(i, truth.size() + j, agreeing, pairs);
    }
  }
  for (const vision::Trajectory& trajectory : ours)
    boxes += std::ranges::count_if(
        frames, [&](Time time) { return InterpolatedBox(trajectory, time).has_value(); });
  std::vector<size_t> partners(num_vertices(pairs));
  boost::maximum_weighted_matching(pairs, partners.data());
  return 2 * static_cast<double>(boost::matching_weight_sum(pairs, partners.data())) /
         static_cast<double>(boxes);
}

}  // namespace eyelid::lab
