#include "run/live_hub/training_worker.h"

#include <fmt/format.h>

#include <utility>

namespace eyelid::run {
namespace {

// This many jobs take about 50 MB. Beyond that, samples are left out of training, though their
// responses still count.
constexpr size_t kMaxJobs = 1000;
// This is a quarter of an hour of audits.
constexpr int kSamplesPerSave = 15;

storage::CameraKey CameraKeyFor(const std::string& camera) {
  return {.name = camera, .view = vision::BlankThumbnail()};
}

}  // namespace

TrainingWorker::TrainingWorker(std::filesystem::path data_dir, storage::Task task,
                               storage::ScanHistoryEntry entry,
                               const pipeline::LearnerOptions& options, const Log& log)
    : make_gate_cache_([data_dir = std::move(data_dir), task = std::move(task),
                        entry = std::move(entry)] { return GateCache(data_dir, task, entry); }),
      gate_cache_(make_gate_cache_()),
      options_(options),
      log_(log) {}

TrainingWorker::~TrainingWorker() {
  worker_.Stop();
  for (auto& [camera, state] : cameras_) Save(camera, state);
}

void TrainingWorker::Post(const std::string& camera, std::function<void(PerCamera&)> job) {
  worker_.Post([this, camera, job = std::move(job)] {
    try {
      PerCamera& state = cameras_[camera];
      if (!state.learner) {
        std::string started_from;
        state.learner =
            gate_cache_.Load(CameraKeyFor(camera), options_, state.handle, started_from);
        HandleCacheNotices();
      }
      job(state);
    } catch (const std::exception& error) {
      log_(fmt::format("{}: training failed: {}", camera, error.what()));
    }
  });
}

void TrainingWorker::AddCamera(const std::string& camera) {
  Post(camera, [this, camera](PerCamera& state) {
    results_.Push({.camera = camera, .gate = state.learner->gate()});
  });
}

void TrainingWorker::RemoveCamera(const std::string& camera) {
  Post(camera, [this, camera](PerCamera& state) {
    Save(camera, state);
    cameras_.erase(camera);
  });
}

void TrainingWorker::SetCounts(const std::string& camera, storage::GateResult counts) {
  if (worker_.unfinished() >= kMaxJobs) return;
  Post(camera, [counts = std::move(counts)](PerCamera& state) { state.counts = counts; });
}

void TrainingWorker::Learn(const std::string& camera, const pipeline::Sample& sample) {
  if (worker_.unfinished() >= kMaxJobs) return;
  Post(camera, [this, camera, observation = sample.observation, view = sample.view,
                quarters = sample.quarters](PerCamera& state) mutable {
    pipeline::Learner& learner = *state.learner;
    // The camera sent this request before it received the gate that has since been trained.
    if (observation.fail_open == pipeline::FailOpenReason::kUntrained &&
        learner.stats().gates_trained > 0)
      observation.fail_open = pipeline::FailOpenReason::kNone;
    const int before = learner.stats().gates_trained;
    std::optional<pipeline::Gate> gate = learner.Learn({observation, view, quarters});
    const int trained = learner.stats().gates_trained;
    if (gate) results_.Push({.camera = camera, .gate = std::move(gate), .gates_trained = trained});
    if (++state.unsaved_samples >= kSamplesPerSave || trained > before) Save(camera, state);
  });
}

void TrainingWorker::Save(const std::string& camera, PerCamera& state) {
  if (std::exchange(state.unsaved_samples, 0) == 0) return;
  state.counts.trained = state.learner->stats().gates_trained;
  gate_cache_.Save(CameraKeyFor(camera), *state.learner, state.counts, state.handle);
  HandleCacheNotices();
}

// A GateCache gives up for good after an error, but a hub must outlast a full disk, so the cache is
// replaced.
void TrainingWorker::HandleCacheNotices() {
  for (const std::string& notice : gate_cache_.TakeNotices()) {
    log_(notice);
    gate_cache_ = make_gate_cache_();
  }
}

}  // namespace eyelid::run
