#include "vision/train/replay_buffer.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

namespace eyelid::vision {
namespace {

// How many times, and how far apart, a place must change with no subject found before it is used as
// a negative. A high-contrast change needs more evidence, since a wrong negative there could blind
// the gate.
struct Evidence {
  int occasions;
  Time apart;
};
constexpr std::array<Evidence, 3> kEvidenceNeeded = {
    {{2, 3s}, {3, 10s}, {3, 10s}}};  // The entries are in the order of ChangeLevel.

// The teacher may miss a subject for this long while it edges into or out of view, in the place
// where it was seen.
constexpr Time kMaxTeacherMiss = 10s;

// Held-out examples with a subject may fill one part in this many of the capacity, and so may those
// without.
constexpr size_t kCapacityPerHeldOut = 10;

}  // namespace

// Teachers lose a subject for a second or two. Those frames, taken for empty, would teach the gate
// to overlook exactly the subjects that are hardest to see.
void ReplayBuffer::MarkNearVisit() {
  Example& added = examples_.back();
  const auto may_hold_subject = [](const Example& example) {
    return example.occupied() || example.unsure;
  };
  const auto mark_if_near = [&](Example& empty, const Example& visit, Time apart) {
    if (may_hold_subject(empty) || !may_hold_subject(visit)) return;
    const bool same_place = (Dilate(~visit.rejected) & empty.unexplained).any();
    if (apart <= kVisitGap || same_place) empty.near_visit = true;
  };
  Time later = added.view->time;
  for (Example& earlier : examples_ | std::views::reverse | std::views::drop(1)) {
    const Time time = earlier.view->time;
    const Time apart = added.view->time - time;
    // Time runs backwards only at the start of another clip.
    if (time > later || apart > kMaxTeacherMiss) break;
    later = time;
    mark_if_near(earlier, added, apart);
    mark_if_near(added, earlier, apart);
  }
}

// A subject that the teacher misses passes once. Leaves, rain and traffic change the same place
// again and again, and only then are those cells used as negatives.
void ReplayBuffer::Corroborate(ChangeLevel change_level) {
  const Evidence& needed = kEvidenceNeeded.at(static_cast<size_t>(change_level));
  std::array<int, kCellCount> occasions{};
  std::array<Time, kCellCount> latest{};
  CellMask corroborated;
  for (const Example& example : examples_) {
    if (example.change_level != change_level || example.near_visit) continue;
    const CellMask cells = Dilate(example.unexplained);
    for (int cell = 0; cell < kCellCount; ++cell) {
      const bool same_occasion =
          occasions[cell] > 0 && std::chrono::abs(example.view->time - latest[cell]) < needed.apart;
      if (!cells[cell] || same_occasion) continue;
      latest[cell] = example.view->time;
      corroborated[cell] = ++occasions[cell] >= needed.occasions;
    }
  }
  for (Example& example : examples_) {
    if (example.change_level != change_level) continue;
    example.targets.negative = example.rejected & ~Dilate(example.unexplained & ~corroborated);
  }
}

void ReplayBuffer::HoldBackUncertainNegatives() {
  MarkNearVisit();
  for (const ChangeLevel change_level :
       {ChangeLevel::kMild, ChangeLevel::kLocal, ChangeLevel::kGlobal}) {
    Corroborate(change_level);
  }
}

void ReplayBuffer::WithdrawNegatives(const CellMask& places) {
  for (Example& example : examples_) {
    if ((example.HardNegativeCells() & places).any()) example.near_visit = true;
  }
}

// The oldest held-out group goes into training, so that gates are validated on how things look now
// and no example is wasted.
void ReplayBuffer::LimitHeldOut(bool occupied) {
  const auto held_out = [&](const Example& example) {
    return example.split == Split::kHeldOut && example.occupied() == occupied;
  };
  if (std::cmp_greater(std::ranges::count_if(examples_, held_out),
                       capacity_ / kCapacityPerHeldOut)) {
    Release(std::ranges::find_if(examples_, held_out)->group);
  }
}

void ReplayBuffer::Add(Example example) {
  if (examples_.size() >= capacity_) {
    // The example to drop comes from the commoner class, so that a quiet night does not flush out
    // every real subject.
    const bool drop_occupied =
        2 * std::ranges::count_if(examples_, &Example::occupied) > std::ssize(examples_);
    std::vector<std::tuple<bool, bool, bool, float>> dispensable;
    dispensable.reserve(examples_.size());
    for (const Example& old : examples_) {
      dispensable.emplace_back(old.near_visit || old.split == Split::kWithheld,
                               old.split != Split::kHeldOut, old.occupied() == drop_occupied,
                               old.Margin());
    }
    examples_.erase(examples_.begin() +
                    (std::ranges::max_element(dispensable) - dispensable.begin()));
  }
  examples_.push_back(std::move(example));
  if (examples_.back().split == Split::kHeldOut) LimitHeldOut(examples_.back().occupied());
}

void ReplayBuffer::Release(int group) {
  for (Example& example : examples_) {
    if (example.group == group) example.split = Split::kTraining;
  }
}

void ReplayBuffer::Rescore(Network& gate) {
  for (Example& example : examples_) example.logits = gate.Score(*example.view);
}

void ReplayBuffer::MarkTrained() {
  for (Example& example : examples_) example.trained_on = example.split == Split::kTraining;
}

const Example* ReplayBuffer::FindDuplicate(const View& view) const {
  const auto duplicate = std::ranges::find_if(examples_, [&](const Example& example) {
    return example.view->thumbnail.pixels == view.thumbnail.pixels;
  });
  return duplicate != examples_.end() ? &*duplicate : nullptr;
}

int ReplayBuffer::disagreements() const {
  return static_cast<int>(std::ranges::count_if(examples_, [](const Example& example) {
    return example.split == Split::kTraining && !example.trained_on && !example.near_visit &&
           example.Margin() < 0;
  }));
}

}  // namespace eyelid::vision
