#include "learn/buffer.h"

#include <algorithm>
#include <limits>
#include <ranges>
#include <tuple>
#include <utility>

#include "gate/input.h"

namespace eyelid {
namespace {

constexpr float kWrong = -1;
constexpr float kBeyondDoubt = std::numeric_limits<float>::max();

float Certainty(const Example& example, const CellScores& logits) {
  const auto highest = [&](const Cells& cells) {
    float score = -kBeyondDoubt;
    for (int cell = 0; cell < kCellCount; ++cell) {
      if (cells[cell]) score = std::max(score, logits[cell]);
    }
    return score;
  };
  float certainty = -highest(example.targets.quiet);
  for (const Box& subject : example.subjects) {
    certainty = std::min(certainty, highest(CellsUnder(subject)));
  }
  return certainty;
}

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

void Buffer::Add(Example example) {
  MarkDoubtful(example);
  // Until it is scored, all that is known is whether the gate was right.
  example.certainty = example.Contradicts(example.view->fired) ? kWrong : -kWrong;
  if (examples_.size() == kCapacity) {
    // From the commoner sort, so that a quiet night does not flush out every real subject.
    const bool drop_occupied =
        2 * std::ranges::count_if(examples_, &Example::occupied) > std::ssize(examples_);
    const auto dropped = std::ranges::max_element(examples_, {}, [&](const Example& old) {
      return std::tuple(old.doubtful, old.occupied() == drop_occupied, old.certainty);
    });
    if (std::cmp_less_equal(examples_.end() - dropped, unscored_)) --unscored_;
    examples_.erase(dropped);
  }
  examples_.push_back(std::move(example));
  ++unscored_;
}

void Buffer::Rescore(Network& gate) {
  Activations input = BlankInput();
  for (Example& example : examples_) {
    EncodeInput(example.view->thumbnail, example.view->background, input);
    example.certainty = Certainty(example, gate.Score(input));
  }
  unscored_ = 0;
}

int Buffer::disagreements() const {
  return static_cast<int>(std::ranges::count_if(
      std::span(examples_).last(unscored_),
      [](const Example& example) { return !example.doubtful && example.certainty < 0; }));
}

}  // namespace eyelid
