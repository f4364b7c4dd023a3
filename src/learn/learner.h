#pragma once

#include <memory>
#include <optional>

#include "events/observation.h"
#include "learn/memory.h"
#include "learn/recipe.h"

namespace eyelid {

// The hub's half of the published method.
struct PublishedOptions {
  Recipe recipe{.variety = Variety::kPlain};
  size_t capacity = 256;
  double epochs = 4;  // Over the buffer, at the end of each phase.
  int least_steps = 100;
};

struct LearnerOptions {
  Medium medium = Medium::kVideo;
  double recall = 0.98;
  std::optional<PublishedOptions> published;  // In place of Eyelid's own method.
  uint64_t seed = 0;
};

// A frame that the teacher has seen, with what the gate saw of it.
struct Lesson {
  const Observation& observation;
  std::shared_ptr<const View> view;
  std::vector<std::shared_ptr<const View>> quarters;
};

// What a learner has done since it was made.
struct LearnerRecord {
  int64_t answers_remembered = 0;  // Before that.
  int gates_trained = 0;
  int gates_refused = 0;    // For being worse than the one in use.
  int gates_distilled = 0;  // Of those put to use.
  int64_t examples_kept = 0;
  int64_t training_steps = 0;
  double training_s = 0;
};

// Makes one camera's gates from the teacher's answers, and decides when.
class Learner {
 public:
  virtual ~Learner() = default;

  // Each of these returns a gate for the camera if there is a new one, or a new way to use it.
  virtual std::optional<Gate> Learn(const Lesson& lesson) = 0;
  virtual std::optional<Gate> EndPhase(Phase /*phase*/) { return std::nullopt; }
  // For a second pass: learns at once from any miss.
  virtual std::optional<Gate> Mend() { return std::nullopt; }

  [[nodiscard]] virtual std::optional<Gate> gate() const = 0;
  [[nodiscard]] virtual LearnerRecord record() const = 0;
  // Nothing, if it is not a method whose work is kept.
  [[nodiscard]] virtual std::optional<Memory> Remember() const { return std::nullopt; }
};

// Throws std::invalid_argument if the memory is damaged.
std::unique_ptr<Learner> MakeLearner(const LearnerOptions& options, Memory memory = {});

}  // namespace eyelid
