#include "live/trainer.h"

#include <fmt/format.h>

#include <utility>

namespace eyelid {
namespace {

// About 50 MB of them. Beyond that, a lesson is left out; its answer still counts.
constexpr size_t kMostJobs = 1000;
// A quarter of an hour of audits.
constexpr int kLessonsPerSave = 15;

CameraClues CluesFor(const std::string& camera) {
  return {.name = camera, .view = BlankThumbnail()};
}

}  // namespace

class Trainer::StandIn : public Learner {
 public:
  StandIn(Trainer& trainer, std::string camera) : trainer_(trainer), camera_(std::move(camera)) {}

  std::optional<Gate> Learn(const Lesson& lesson) override {
    trainer_.Learn(camera_, lesson);
    return std::nullopt;
  }
  [[nodiscard]] std::optional<Gate> gate() const override { return std::nullopt; }
  [[nodiscard]] LearnerRecord record() const override { return {}; }

 private:
  Trainer& trainer_;
  std::string camera_;
};

Trainer::Trainer(std::filesystem::path data_dir, Task task, ScanEntry entry,
                 const LearnerOptions& options, const Log& log)
    : new_keeper_([data_dir = std::move(data_dir), task = std::move(task),
                   entry = std::move(entry)] { return Keeper(data_dir, task, entry); }),
      keeper_(new_keeper_()),
      options_(options),
      log_(log) {}

Trainer::~Trainer() {
  worker_.Stop();
  for (auto& [camera, pupil] : pupils_) Save(camera, pupil);
}

void Trainer::Post(const std::string& camera, std::function<void(Pupil&)> job) {
  worker_.Post([this, camera, job = std::move(job)] {
    try {
      Pupil& pupil = pupils_[camera];
      if (!pupil.learner) {
        std::string warmed_by;
        pupil.learner = keeper_.Resume(CluesFor(camera), options_, pupil.slot, warmed_by);
        HearKeeper();
      }
      job(pupil);
    } catch (const std::exception& error) {
      log_(fmt::format("{}: training failed: {}", camera, error.what()));
    }
  });
}

void Trainer::Enrol(const std::string& camera) {
  Post(camera, [this, camera](Pupil& pupil) {
    news_.Push({.camera = camera, .gate = pupil.learner->gate()});
  });
}

void Trainer::Dismiss(const std::string& camera) {
  Post(camera, [this, camera](Pupil& pupil) {
    Save(camera, pupil);
    pupils_.erase(camera);
  });
}

std::unique_ptr<Learner> Trainer::StandInFor(const std::string& camera) {
  return std::make_unique<StandIn>(*this, camera);
}

void Trainer::NoteCounts(const std::string& camera, GateResult counts) {
  if (worker_.unfinished() >= kMostJobs) return;
  Post(camera, [counts = std::move(counts)](Pupil& pupil) { pupil.counts = counts; });
}

void Trainer::Learn(const std::string& camera, const Lesson& lesson) {
  if (worker_.unfinished() >= kMostJobs) return;
  Post(camera, [this, camera, observation = lesson.observation, view = lesson.view,
                quarters = lesson.quarters](Pupil& pupil) mutable {
    Learner& learner = *pupil.learner;
    // The camera asked before it had the gate that has been trained since.
    if (observation.doubt == Doubt::kUntrained && learner.record().gates_trained > 0)
      observation.doubt = Doubt::kNone;
    const int before = learner.record().gates_trained;
    std::optional<Gate> gate = learner.Learn({observation, view, quarters});
    const int trained = learner.record().gates_trained;
    if (gate) news_.Push({.camera = camera, .gate = std::move(gate), .gates_trained = trained});
    if (++pupil.unsaved_lessons >= kLessonsPerSave || trained > before) Save(camera, pupil);
  });
}

void Trainer::Save(const std::string& camera, Pupil& pupil) {
  if (std::exchange(pupil.unsaved_lessons, 0) == 0) return;
  pupil.counts.trained = pupil.learner->record().gates_trained;
  keeper_.Keep(CluesFor(camera), *pupil.learner, pupil.counts, pupil.slot);
  HearKeeper();
}

// A keeper gives up for good, but a hub outlasts a full disk.
void Trainer::HearKeeper() {
  for (const std::string& notice : keeper_.TakeNotices()) {
    log_(notice);
    keeper_ = new_keeper_();
  }
}

}  // namespace eyelid
