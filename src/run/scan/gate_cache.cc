#include "run/scan/gate_cache.h"

#include <fmt/format.h>

namespace eyelid::run {
namespace {

// A scan of a handful of pictures is a one-off, and not a camera worth remembering.
constexpr size_t kMinPicturesToKeep = 8;

}  // namespace

GateCache::GateCache(std::filesystem::path folder, storage::Task task,
                     storage::ScanHistoryEntry scan)
    : folder_(std::move(folder)), task_(std::move(task)), scan_(std::move(scan)) {}

storage::GateStore& GateCache::store() {
  if (!store_) store_ = std::make_unique<storage::GateStore>(folder_);
  return *store_;
}

void GateCache::GiveUp(const std::exception& error) {
  notices_.push_back(
      fmt::format("What was learned is not being kept in {}: {}.", folder_.string(), error.what()));
  folder_.clear();
}

std::unique_ptr<pipeline::Learner> GateCache::Load(const storage::CameraKey& key,
                                                   const pipeline::LearnerOptions& options,
                                                   storage::GateStore::Handle& handle,
                                                   std::string& started_from) {
  if (folder_.empty()) return pipeline::MakeLearner(options);
  try {
    const std::optional<storage::StoredGate> stored = store().Find(key, task_);
    if (!stored && handle.gate == 0) return pipeline::MakeLearner(options);
    const int64_t gate = handle.gate != 0 ? handle.gate : stored.value().id;
    try {
      std::unique_ptr<pipeline::Learner> learner =
          pipeline::MakeLearner(options, store().Load(gate));
      if (stored && learner->gate()) started_from = stored->camera;
      return learner;
    } catch (const std::invalid_argument&) {
      notices_.push_back(fmt::format(
          "What was learned for \"{}\" is damaged, so it is being learned again.", key.name));
      store().Clear(gate);
    }
  } catch (const std::runtime_error& error) {
    GiveUp(error);
  }
  return pipeline::MakeLearner(options);
}

void GateCache::Save(const storage::CameraKey& key, const pipeline::Learner& learner,
                     const storage::GateResult& result, storage::GateStore::Handle& handle) {
  if (folder_.empty() || result.taught == 0) return;
  const std::optional<pipeline::LearnerState> state = learner.SaveState();
  if (!state) return;
  if (key.medium == vision::Medium::kPictures && key.name_source != storage::NameSource::kByUser &&
      state->examples.size() < kMinPicturesToKeep)
    return;
  storage::ScanHistoryEntry scan = scan_;
  scan.analysed = result.analysed;
  scan.taught = result.taught;
  scan.gates_trained = result.trained;
  scan.audit = result.audit;
  try {
    store().Save(key, task_, *state, scan, handle);
  } catch (const std::runtime_error& error) {
    GiveUp(error);
  }
}

}  // namespace eyelid::run
