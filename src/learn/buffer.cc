#include "learn/buffer.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

namespace eyelid {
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
void Buffer::MarkDoubtful() {
  Example& added = examples_.back();
  const auto stirs = [](const Example& example) { return example.occupied() || example.unsure; };
  const auto doubt = [&](Example& empty, const Example& visit, Time apart) {
    if (stirs(empty) || !stirs(visit)) return;
    const bool same_place = (Widened(~visit.rejected) & empty.unexplained).any();
    if (apart <= kVisitGap || same_place) empty.doubtful = true;
  };
  Time later = added.view->time;
  for (Example& earlier : examples_ | std::views::reverse | std::views::drop(1)) {
    const Time time = earlier.view->time;
    const Time apart = added.view->time - time;
    // Time runs backwards only at the start of another clip.
    if (time > later || apart > kLongestOversight) break;
    later = time;
    doubt(earlier, added, apart);
    doubt(added, earlier, apart);
  }
}

// A subject that the teacher overlooks passes once. Leaves, rain and traffic disturb the same place
// again and again, and only then is the teacher believed.
void Buffer::Corroborate(Disturbance disturbance) {
  const Evidence& needed = kEvidenceNeeded.at(static_cast<size_t>(disturbance));
  std::array<int, kCellCount> occasions{};
  std::array<Time, kCellCount> latest{};
  Cells believed;
  for (const Example& example : examples_) {
    if (example.disturbance != disturbance || example.doubtful) continue;
    const Cells cells = Widened(example.unexplained);
    for (int cell = 0; cell < kCellCount; ++cell) {
      const bool same_occasion =
          occasions[cell] > 0 && std::chrono::abs(example.view->time - latest[cell]) < needed.apart;
      if (!cells[cell] || same_occasion) continue;
      latest[cell] = example.view->time;
      believed[cell] = ++occasions[cell] >= needed.occasions;
    }
  }
  for (Example& example : examples_) {
    if (example.disturbance != disturbance) continue;
    example.targets.quiet = example.rejected & ~Widened(example.unexplained & ~believed);
  }
}

void Buffer::QuestionTheTeacher() {
  MarkDoubtful();
  for (const Disturbance disturbance :
       {Disturbance::kMild, Disturbance::kStark, Disturbance::kUpheaval}) {
    Corroborate(disturbance);
  }
}

void Buffer::WithdrawLessons(const Cells& places) {
  for (Example& example : examples_) {
    if ((example.TaughtQuiet() & places).any()) example.doubtful = true;
  }
}

// The oldest go into training, so gates are judged on how things look now and no lesson is lost.
void Buffer::LimitHeldOut(bool occupied) {
  const auto held_out = [&](const Example& example) {
    return example.role == Role::kHeldOut && example.occupied() == occupied;
  };
  if (std::cmp_greater(std::ranges::count_if(examples_, held_out),
                       capacity_ / kCapacityPerHeldOut)) {
    Release(std::ranges::find_if(examples_, held_out)->group);
  }
}

void Buffer::Add(Example example) {
  if (examples_.size() >= capacity_) {
    // From the commoner sort, so that a quiet night does not flush out every real subject.
    const bool drop_occupied =
        2 * std::ranges::count_if(examples_, &Example::occupied) > std::ssize(examples_);
    std::vector<std::tuple<bool, bool, bool, float>> dispensable;
    dispensable.reserve(examples_.size());
    for (const Example& old : examples_) {
      dispensable.emplace_back(old.doubtful || old.role == Role::kWithheld,
                               old.role != Role::kHeldOut, old.occupied() == drop_occupied,
                               old.Certainty());
    }
    examples_.erase(examples_.begin() +
                    (std::ranges::max_element(dispensable) - dispensable.begin()));
  }
  examples_.push_back(std::move(example));
  if (examples_.back().role == Role::kHeldOut) LimitHeldOut(examples_.back().occupied());
}

void Buffer::Refill(std::vector<Example> fresh, float floor, Random& random) {
  if (examples_.size() + fresh.size() > capacity_) {
    random.Shuffle(examples_);
    examples_.resize(examples_.size() / 2);
    const auto score = [](const Example& example) { return std::ranges::max(example.logits); };
    std::erase_if(fresh, [&](const Example& example) { return score(example) < floor; });
    random.Shuffle(fresh);  // Before the first gate, every score is the same.
    std::ranges::stable_sort(fresh, {}, score);
    fresh.resize(std::min(fresh.size(), capacity_ - examples_.size()));
  }
  std::ranges::move(fresh, std::back_inserter(examples_));
}

void Buffer::Release(int group) {
  for (Example& example : examples_) {
    if (example.group == group) example.role = Role::kTraining;
  }
}

void Buffer::Rescore(Network& gate) {
  for (Example& example : examples_) example.logits = gate.Score(*example.view);
}

void Buffer::MarkTrained() {
  for (Example& example : examples_) example.trained_on = example.role == Role::kTraining;
}

const Example* Buffer::Twin(const View& view) const {
  const auto twin = std::ranges::find_if(examples_, [&](const Example& example) {
    return example.view->thumbnail.pixels == view.thumbnail.pixels;
  });
  return twin != examples_.end() ? &*twin : nullptr;
}

int Buffer::disagreements() const {
  return static_cast<int>(std::ranges::count_if(examples_, [](const Example& example) {
    return example.role == Role::kTraining && !example.trained_on && !example.doubtful &&
           example.Certainty() < 0;
  }));
}

}  // namespace eyelid
