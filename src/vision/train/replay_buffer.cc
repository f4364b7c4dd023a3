#include "vision/train/replay_buffer.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

namespace eyelid::vision {
namespace {

// On how many occasions, how far apart, a place must be disturbed to no purpose. It takes more to
// believe that a plain change is nothing, since that lesson could blind the gate.
struct Evidence {
  int occasions;
  Time apart;
};
constexpr std::array<Evidence, 3> kEvidenceNeeded = {
    {{2, 3s}, {3, 10s}, {3, 10s}}};  // As in Disturbance.

// Of one who is edging into view or out of it, in the place where they were seen.
constexpr Time kLongestOversight = 10s;

// Of the capacity, for held-out examples with a subject, and again for those without.
constexpr size_t kCapacityPerHeldOut = 10;

}  // namespace

// Teachers lose a subject for a second or two. Those frames, taken for empty, would teach the gate
// to overlook exactly the subjects that are hardest to see.
void ReplayBuffer::MarkDoubtful() {
  Example& added = examples_.back();
  const auto stirs = [](const Example& example) { return example.occupied() || example.unsure; };
  const auto fail_open = [&](Example& empty, const Example& visit, Time apart) {
    if (stirs(empty) || !stirs(visit)) return;
    const bool same_place = (Dilate(~visit.rejected) & empty.unexplained).any();
    if (apart <= kVisitGap || same_place) empty.near_visit = true;
  };
  Time later = added.view->time;
  for (Example& earlier : examples_ | std::views::reverse | std::views::drop(1)) {
    const Time time = earlier.view->time;
    const Time apart = added.view->time - time;
    // Time runs backwards only at the start of another clip.
    if (time > later || apart > kLongestOversight) break;
    later = time;
    fail_open(earlier, added, apart);
    fail_open(added, earlier, apart);
  }
}

// A subject that the teacher overlooks passes once. Leaves, rain and traffic disturb the same place
// again and again, and only then is the teacher believed.
void ReplayBuffer::Corroborate(ChangeLevel disturbance) {
  const Evidence& needed = kEvidenceNeeded.at(static_cast<size_t>(disturbance));
  std::array<int, kCellCount> occasions{};
  std::array<Time, kCellCount> latest{};
  CellMask believed;
  for (const Example& example : examples_) {
    if (example.change_level != disturbance || example.near_visit) continue;
    const CellMask cells = Dilate(example.unexplained);
    for (int cell = 0; cell < kCellCount; ++cell) {
      const bool same_occasion =
          occasions[cell] > 0 && std::chrono::abs(example.view->time - latest[cell]) < needed.apart;
      if (!cells[cell] || same_occasion) continue;
      latest[cell] = example.view->time;
      believed[cell] = ++occasions[cell] >= needed.occasions;
    }
  }
  for (Example& example : examples_) {
    if (example.change_level != disturbance) continue;
    example.targets.negative = example.rejected & ~Dilate(example.unexplained & ~believed);
  }
}

void ReplayBuffer::HoldBackUncertainNegatives() {
  MarkDoubtful();
  for (const ChangeLevel disturbance :
       {ChangeLevel::kMild, ChangeLevel::kLocal, ChangeLevel::kGlobal}) {
    Corroborate(disturbance);
  }
}

void ReplayBuffer::WithdrawNegatives(const CellMask& places) {
  for (Example& example : examples_) {
    if ((example.HardNegativeCells() & places).any()) example.near_visit = true;
  }
}

// The oldest go into training, so gates are judged on how things look now and no lesson is lost.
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
    // From the commoner sort, so that a quiet night does not flush out every real subject.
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
  const auto twin = std::ranges::find_if(examples_, [&](const Example& example) {
    return example.view->thumbnail.pixels == view.thumbnail.pixels;
  });
  return twin != examples_.end() ? &*twin : nullptr;
}

int ReplayBuffer::disagreements() const {
  return static_cast<int>(std::ranges::count_if(examples_, [](const Example& example) {
    return example.split == Split::kTraining && !example.trained_on && !example.near_visit &&
           example.Margin() < 0;
  }));
}

}  // namespace eyelid::vision
