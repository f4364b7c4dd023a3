#include "learn/learner.h"

#include <algorithm>
#include <array>

namespace eyelid {
namespace {

constexpr uint64_t kTrainingStream = 0;
constexpr size_t kFirstExamples = 10;
constexpr int kFirstSteps = 200;
constexpr int kLaterSteps = 100;
// Early mistakes are quick to mend; later ones are more often the teacher's own.
constexpr std::array kDisagreementsToRetrain = {4, 8, 16, 32};

}  // namespace

Learner::Learner(uint64_t seed) : random_(seed, kTrainingStream), gate_(random_) {}

void Learner::Add(Example example, bool missed) {
  buffer_.Add(std::move(example));
  missed_ = missed_ || missed;
}

bool Learner::WantsToTrain() const {
  if (gates_trained_ == 0) return buffer_.examples().size() >= kFirstExamples;
  const size_t round = std::min<size_t>(gates_trained_, kDisagreementsToRetrain.size()) - 1;
  return missed_ || buffer_.disagreements() >= kDisagreementsToRetrain[round];
}

GateWeights Learner::Train() {
  const GateWeights weights =
      Quantise(gate_.Train(gates_trained_ == 0 ? kFirstSteps : kLaterSteps,
                           [&] { return DrawBatch(buffer_.examples(), random_); }));
  Network network(weights);
  buffer_.Rescore(network);
  ++gates_trained_;
  missed_ = false;
  return weights;
}

}  // namespace eyelid
