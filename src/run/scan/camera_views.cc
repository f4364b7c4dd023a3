#include "run/scan/camera_views.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "vision/track/correlation.h"

namespace eyelid::run {
namespace {

// This is enough for day, night and pictures on a few cameras whose files alternate. The number is
// limited because each open view holds a replay buffer.
constexpr size_t kMaxOpen = 6;

}  // namespace

CameraViews::CameraViews(pipeline::Analyser& analyser, const ScanOptions& options,
                         GateCache& gate_cache, uint64_t first_boot)
    : analyser_(analyser), options_(options), gate_cache_(gate_cache), boots_(first_boot) {}

void CameraViews::Restore(const Input& input, const storage::ViewRecord& record,
                          std::vector<Image> thumbnails) {
  ViewState& view_state = view_states_.emplace_back();
  view_state.key = {.name = input.camera,
                    .name_source = input.name_source,
                    .medium = record.gate.medium,
                    .size = record.size};
  view_state.result = {.camera = record.gate.camera, .medium = record.gate.medium};
  view_state.record = record;
  view_state.thumbnails = std::move(thumbnails);
}

bool CameraViews::Recognises(const ViewState& view_state, const Image& view) {
  const auto same = [&](const Image& known) { return vision::SamePlace(view, known); };
  if (view_state.camera && same(view_state.camera->background())) return true;
  const pipeline::Learner* learner = view_state.hub ? view_state.hub->learner() : nullptr;
  const std::optional<pipeline::Gate> gate = learner != nullptr ? learner->gate() : std::nullopt;
  return std::ranges::any_of(view_state.thumbnails, same) ||
         (gate && std::ranges::any_of(gate->views, same));
}

CameraViews::ViewState& CameraViews::ViewFor(const Input& input, vision::Medium medium,
                                             const video::Frame& first,
                                             std::optional<int> known_view) {
  storage::CameraKey key{.name = input.camera,
                         .name_source = input.name_source,
                         .medium = medium,
                         .view = vision::BlankThumbnail()};
  const bool by_view =
      medium == vision::Medium::kVideo && input.name_source != storage::NameSource::kByUser;
  if (medium == vision::Medium::kVideo)
    key.size = fmt::format("{}x{}", first.DisplaySize().width, first.DisplaySize().height);
  bool scaled = false;
  const auto view = [&]() -> const Image& {
    if (!std::exchange(scaled, true)) video::Scaler().Scale(first, key.view);
    return key.view;
  };
  int free_view = 0;
  for (ViewState& view_state : view_states_) {
    if (view_state.key.medium != medium) continue;
    free_view = std::max(free_view, view_state.record.view + 1);
    const bool other = known_view ? view_state.record.view != known_view
                                  : by_view && (view_state.key.size != key.size ||
                                                !Recognises(view_state, view()));
    if (other) continue;
    if (view_state.key.view.pixels.empty()) view_state.key.view = view();
    Open(view_state);
    return view_state;
  }
  ViewState& view_state = view_states_.emplace_back();
  view_state.thumbnails = {view()};
  view_state.record = {
      .camera = input.camera, .view = known_view.value_or(free_view), .size = key.size};
  view_state.key = std::move(key);
  view_state.result = {.camera = storage::CameraName(input.camera, view_state.record.view),
                       .medium = medium};
  Open(view_state);
  return view_state;
}

std::unique_ptr<pipeline::Learner> CameraViews::LearnerFor(ViewState& view_state) {
  const pipeline::LearnerOptions learning{.medium = view_state.key.medium,
                                          .recall = options_.recall.value_or(kDefaultRecall),
                                          .seed = options_.camera.seed};
  if (!options_.Learns()) return nullptr;
  std::string started_from;
  std::unique_ptr<pipeline::Learner> learner =
      gate_cache_.Load(view_state.key, learning, view_state.handle, started_from);
  if (view_state.result.analysed == 0) view_state.result.started_from = started_from;
  return learner;
}

pipeline::Camera& CameraViews::Open(ViewState& view_state) {
  open_.remove(&view_state);
  if (open_.size() == kMaxOpen) Save(*open_.back(), true);
  open_.push_front(&view_state);
  if (view_state.camera) return *view_state.camera;

  pipeline::CameraOptions options = options_.camera;
  options.medium = view_state.key.medium;
  options.zone_mask = analyser_.detector().zone_filter().zone_mask();
  if (!options_.make_method && options.gate == pipeline::GateMode::kLearned) {
    options.skip_pictures = options_.recall.has_value();
    if (!options_.Learns()) options.gate = pipeline::GateMode::kOff;
  }
  auto [scheduler, learner] = options_.make_method
                                  ? options_.make_method()
                                  : CustomMethod{.learner = LearnerFor(view_state)};
  // The boot number seeds the audits. If every scan used the same one, short files might never be
  // audited.
  const uint64_t boot = ((learner ? learner->stats().responses_restored : 0) << 16) + boots_++;
  pipeline::LocalHub& hub =
      view_state.hub.emplace(analyser_, options.medium, std::move(learner), costs_);
  pipeline::Camera& camera =
      view_state.camera.emplace(boot, options, hub.link(), std::move(scheduler));
  Drain(view_state);
  return camera;
}

void CameraViews::UpdateResult(ViewState& view_state) {
  storage::GateResult& result = view_state.result;
  const pipeline::Learner* learner = view_state.hub.value().learner();
  if (learner == nullptr) return;
  const pipeline::LearnerStats now = learner->stats();
  const pipeline::LearnerStats before = std::exchange(view_state.counted, now);
  result.trained += now.gates_trained - before.gates_trained;
  result.refused += now.gates_refused - before.gates_refused;
  result.distilled += now.gates_distilled - before.gates_distilled;
  const std::optional<pipeline::Gate> gate = learner->gate();
  result.fail_open = gate ? gate->fail_open : pipeline::FailOpenReason::kUntrained;
  if (!gate) return;
  result.threshold = gate->threshold;
  result.use_quarters = gate->use_quarters;
  if (!gate->views.empty()) view_state.thumbnails = gate->views;
}

void CameraViews::Save(ViewState& view_state, bool close) {
  UpdateResult(view_state);
  if (const pipeline::Learner* learner = view_state.hub.value().learner()) {
    gate_cache_.Save(view_state.key, *learner, view_state.result, view_state.handle);
    view_state.result.stored_as = view_state.handle.camera;
  }
  if (!close) return;
  view_state.camera.reset();
  view_state.hub.reset();
  view_state.counted = {};
  open_.remove(&view_state);
}

void CameraViews::Save(bool close) {
  for (ViewState* view_state : std::list(open_)) Save(*view_state, close);
}

void CameraViews::Drain(ViewState& view_state) const {
  const int64_t taught_before = costs_.frames_taught;
  while (view_state.hub.value().Poll() || view_state.camera.value().Poll()) {
  }
  view_state.result.taught += costs_.frames_taught - taught_before;
}

void CameraViews::Drain(ViewState& view_state, storage::AnalysisCounts& counts) const {
  Drain(view_state);
  const pipeline::AuditCounts audit = view_state.camera.value().TakeAudit();
  counts.audit += audit;
  view_state.result.audit += audit;
}

void CameraViews::RetrainOnMisses(ViewState& view_state) {
  Open(view_state);
  view_state.hub.value().RetrainOnMisses();
  Drain(view_state);
}

storage::ViewRecord CameraViews::RecordOf(ViewState& view_state) {
  if (view_state.camera) UpdateResult(view_state);
  storage::ViewRecord record = view_state.record;
  record.gate = view_state.result;
  for (const auto count : {&storage::GateResult::trained, &storage::GateResult::refused,
                           &storage::GateResult::distilled})
    record.gate.*count += view_state.record.gate.*count;
  return record;
}

}  // namespace eyelid::run
