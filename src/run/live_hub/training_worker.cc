#include "run/live_hub/training_worker.h"

#include <fmt/format.h>

#include <utility>

namespace eyelid::run {
namespace {

// About 50 MB of them. Beyond that, a lesson is left out; its answer still counts.
constexpr size_t kMaxJobs = 1000;
// A quarter of an hour of audits.
constexpr int kLessonsPerSave = 15;

storage::CameraKey CluesFor(const std::string& camera) {
  return {.name = camera, .view = vision::BlankThumbnail()};
}

}  // namespace

class TrainingWorker::Proxy : public pipeline::Learner {
 public:
  Proxy(TrainingWorker& trainer, std::string camera)
      : trainer_(trainer), camera_(std::move(camera)) {}

  std::optional<pipeline::Gate> Learn(const pipeline::Sample& lesson) override {
    trainer_.Learn(camera_, lesson);
    return std::nullopt;
  }
  [[nodiscard]] std::optional<pipeline::Gate> gate() const override { return std::nullopt; }
  [[nodiscard]] pipeline::LearnerStats stats() const override { return {}; }

 private:
  TrainingWorker& trainer_;
  std::string camera_;
};

TrainingWorker::TrainingWorker(std::filesystem::path data_dir, storage::Task task,
                               storage::ScanHistoryEntry entry,
                               const pipeline::LearnerOptions& options, const Log& log)
    : new_keeper_([data_dir = std::move(data_dir), task = std::move(task),
                   entry = std::move(entry)] { return GateCache(data_dir, task, entry); }),
      gate_cache_(new_keeper_()),
      options_(options),
      log_(log) {}

TrainingWorker::~TrainingWorker() {
  worker_.Stop();
  for (auto& [camera, pupil] : pupils_) Save(camera, pupil);
}

void TrainingWorker::Post(const std::string& camera, std::function<void(PerCamera&)> job) {
  worker_.Post([this, camera, job = std::move(job)] {
    try {
      PerCamera& pupil = pupils_[camera];
      if (!pupil.learner) {
        std::string warmed_by;
        pupil.learner = gate_cache_.Load(CluesFor(camera), options_, pupil.slot, warmed_by);
        HearKeeper();
      }
      job(pupil);
    } catch (const std::exception& error) {
      log_(fmt::format("{}: training failed: {}", camera, error.what()));
    }
  });
}

void TrainingWorker::AddCamera(const std::string& camera) {
  Post(camera, [this, camera](PerCamera& pupil) {
    news_.Push({.camera = camera, .gate = pupil.learner->gate()});
  });
}

void TrainingWorker::RemoveCamera(const std::string& camera) {
  Post(camera, [this, camera](PerCamera& pupil) {
    Save(camera, pupil);
    pupils_.erase(camera);
  });
}

std::unique_ptr<pipeline::Learner> TrainingWorker::ProxyFor(const std::string& camera) {
  return std::make_unique<Proxy>(*this, camera);
}

void TrainingWorker::SetCounts(const std::string& camera, storage::GateResult counts) {
  if (worker_.unfinished() >= kMaxJobs) return;
  Post(camera, [counts = std::move(counts)](PerCamera& pupil) { pupil.counts = counts; });
}

void TrainingWorker::Learn(const std::string& camera, const pipeline::Sample& lesson) {
  if (worker_.unfinished() >= kMaxJobs) return;
  Post(camera, [this, camera, observation = lesson.observation, view = lesson.view,
                quarters = lesson.quarters](PerCamera& pupil) mutable {
    pipeline::Learner& learner = *pupil.learner;
    // The camera asked before it had the gate that has been trained since.
    if (observation.fail_open == pipeline::FailOpenReason::kUntrained &&
        learner.stats().gates_trained > 0)
      observation.fail_open = pipeline::FailOpenReason::kNone;
    const int before = learner.stats().gates_trained;
    std::optional<pipeline::Gate> gate = learner.Learn({observation, view, quarters});
    const int trained = learner.stats().gates_trained;
    if (gate) news_.Push({.camera = camera, .gate = std::move(gate), .gates_trained = trained});
    if (++pupil.unsaved_lessons >= kLessonsPerSave || trained > before) Save(camera, pupil);
  });
}

void TrainingWorker::Save(const std::string& camera, PerCamera& pupil) {
  if (std::exchange(pupil.unsaved_lessons, 0) == 0) return;
  pupil.counts.trained = pupil.learner->stats().gates_trained;
  gate_cache_.Save(CluesFor(camera), *pupil.learner, pupil.counts, pupil.slot);
  HearKeeper();
}

// A keeper gives up for good, but a hub outlasts a full disk.
void TrainingWorker::HearKeeper() {
  for (const std::string& notice : gate_cache_.TakeNotices()) {
    log_(notice);
    gate_cache_ = new_keeper_();
  }
}

}  // namespace eyelid::run
