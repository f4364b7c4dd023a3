#include "learn/buffer.h"

#include <algorithm>
#include <ranges>
#include <tuple>
#include <utility>

#include "gate/input.h"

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

}  // namespace

// Teachers lose a subject for a second or two. Those frames, taken for empty, would teach the gate
// to overlook exactly the subjects that are hardest to see.
void Buffer::MarkDoubtful(Example& added) {
  const auto stirs = [](const Example& example) { return example.occupied() || example.unsure; };
  Time later = added.view->time;
  for (Example& earlier : examples_ | std::views::reverse) {
    const Time time = earlier.view->time;
    // Time runs backwards only at the start of another clip.
    if (time >= later || added.view->time - time > kVisitGap) break;
    later = time;
    if (stirs(added) && !stirs(earlier)) earlier.doubtful = true;
    if (stirs(earlier) && !stirs(added)) added.doubtful = true;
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

void Buffer::Add(Example example) {
  MarkDoubtful(example);
  if (examples_.size() == kCapacity) {
    // From the commoner sort, so that a quiet night does not flush out every real subject.
    const bool drop_occupied =
        2 * std::ranges::count_if(examples_, &Example::occupied) > std::ssize(examples_);
    examples_.erase(std::ranges::max_element(examples_, {}, [&](const Example& old) {
      return std::tuple(old.doubtful, old.occupied() == drop_occupied, old.Certainty());
    }));
  }
  examples_.push_back(std::move(example));
  for (const Disturbance disturbance :
       {Disturbance::kMild, Disturbance::kStark, Disturbance::kUpheaval})
    Corroborate(disturbance);
}

void Buffer::Rescore(Network& gate) {
  Activations input = BlankInput();
  for (Example& example : examples_) {
    EncodeInput(*example.view, input);
    example.logits = gate.Score(input);
    example.trained_on = true;
  }
}

int Buffer::disagreements() const {
  return static_cast<int>(std::ranges::count_if(examples_, [](const Example& example) {
    return !example.trained_on && !example.doubtful && example.Certainty() < 0;
  }));
}

}  // namespace eyelid
