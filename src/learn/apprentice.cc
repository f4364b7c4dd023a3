#include "learn/apprentice.h"

#include <algorithm>

namespace eyelid {
namespace {

// Even, where the cameras' audits take the odd ones. Each later scan draws anew.
uint64_t TrainingStream(const Memory& memory) { return uint64_t{2} * memory.progress.trainings; }

}  // namespace

Apprentice::Apprentice(const LearnerOptions& options, size_t capacity, Memory& memory)
    : medium_(options.medium),
      recipe_{.variety = medium_ == Medium::kVideo ? Variety::kVideo : Variety::kPictures},
      random_(options.seed, TrainingStream(memory)),
      trainee_(recipe_, random_),
      buffer_(capacity, std::move(memory.examples)),
      record_{.answers_remembered = memory.progress.answers} {
  if (!memory.weights || buffer_.examples().empty()) return;
  trainee_.Restore(memory.parameters);
  Network& network = network_.emplace(std::move(*memory.weights));
  buffer_.Rescore(network);
  exam_ = Examine({&network, 1}, buffer_.examples(), medium_, random_)[0];
}

void Apprentice::Add(Example example) {
  if (const Example* twin = buffer_.Twin(*example.view)) {
    example.role = twin->role == Role::kTraining ? Role::kTraining : Role::kWithheld;
    example.group = twin->group;
  }
  if (network_) example.logits = network_->Score(*example.view);
  buffer_.Add(std::move(example));
  if (medium_ == Medium::kVideo) buffer_.QuestionTheTeacher();
}

bool Apprentice::Train(int steps, const Judge& judge, int mentor_steps) {
  const Stopwatch stopwatch(record_.training_s);
  const std::vector<Example>& examples = buffer_.examples();
  std::vector<Network> gates;
  const auto enter = [&](const FloatWeights& weights) {
    gates.emplace_back(Quantise(weights));
    // A background helps with what passes, and can hide what is parked.
    if (medium_ == Medium::kPictures) gates.emplace_back(Quantise(WithoutBackground(weights)));
  };
  const std::vector<float> before = trainee_.State();
  enter(trainee_.Train(examples, steps, random_));
  record_.training_steps += steps;
  const size_t first_distilled = gates.size();
  FloatGate distilled(recipe_, random_);
  if (mentor_steps > 0) {
    FloatGate mentor({.size = GateSize::kLarge, .variety = recipe_.variety}, random_);
    mentor.Train(examples, mentor_steps, random_);
    distilled.Restore(before);
    enter(distilled.Train(examples, steps, random_, &mentor));
    record_.training_steps += mentor_steps + steps;
  }
  const size_t candidates = gates.size();
  if (network_) gates.push_back(*network_);

  std::vector<Exam> exams = Examine(gates, examples, medium_, random_);
  size_t best = 0;
  for (size_t i = 1; i < candidates; ++i) {
    if (judge(exams[i], exams[best], false)) best = i;
  }
  if (best >= first_distilled) trainee_.Restore(distilled.State());
  ++record_.gates_trained;
  // Training goes on from a candidate that is refused, which keeps what it has learned.
  if (network_ && !judge(exams[best], exams.back(), true)) {
    best = candidates;
    ++record_.gates_refused;
  } else if (best >= first_distilled) {
    ++record_.gates_distilled;
  }
  exam_ = std::move(exams[best]);
  buffer_.Rescore(network_.emplace(std::move(gates[best])));
  buffer_.MarkTrained();
  return best < candidates;
}

void Apprentice::Reexamine() {
  if (network_) ExamineHeldOut(*network_, buffer_.examples(), medium_, exam_);
}

LearnerRecord Apprentice::record() const {
  LearnerRecord record = record_;
  record.examples_kept = std::ssize(buffer_.examples());
  return record;
}

Memory Apprentice::Remember() const {
  Memory memory{.parameters = trainee_.State(), .examples = buffer_.examples()};
  if (network_) memory.weights = network_->weights();
  return memory;
}

}  // namespace eyelid
