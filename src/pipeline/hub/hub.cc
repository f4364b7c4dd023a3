#include "pipeline/hub/hub.h"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>

#include "pipeline/hub/crop_detection.h"

namespace eyelid::pipeline {
namespace {

// A response whose track update has not come after this many later responses will never get one.
constexpr size_t kMaxAwaited = 64;

}  // namespace

// All that the hub keeps for one camera.
struct Hub::PerCamera {
  struct Awaited {
    DetectRequest request;  // The request, without its picture.
    Observation observation;
  };

  vision::ZoneFilter zone_filter;
  std::unique_ptr<Learner> learner;
  int gate_version = 0;
  std::map<uint64_t, uint64_t> next_sequence_by_boot;
  std::deque<Awaited> awaited;
  std::vector<Observation> log;
  std::span<const Observation> first_pass;
  std::map<Time, std::vector<vision::Detection>> prefetched;
  std::optional<std::string> failure;
};

Hub::Hub(vision::Teacher& teacher, const vision::LabelFilter& wanted, HubEnd& link)
    : teacher_(teacher), wanted_(wanted), link_(link) {}
Hub::~Hub() = default;

Hub::PerCamera& Hub::StateOf(const std::string& camera) {
  std::unique_ptr<PerCamera>& state = cameras_[camera];
  if (!state) state = std::make_unique<PerCamera>();
  return *state;
}

void Hub::AddCamera(const std::string& camera, std::unique_ptr<Learner> learner,
                    vision::ZoneFilter zone_filter) {
  PerCamera& state = StateOf(camera);
  state.zone_filter = std::move(zone_filter);
  state.learner = std::move(learner);
  if (state.learner) SendGate(camera, state.learner->gate());
}

void Hub::RemoveCamera(const std::string& camera) { cameras_.erase(camera); }

void Hub::SendGate(const std::string& camera, std::optional<Gate> gate) {
  if (!gate) return;
  link_.Send(GateUpdate{
      .camera = camera, .version = ++StateOf(camera).gate_version, .gate = std::move(*gate)});
}

bool Hub::Poll() {
  bool received = false;
  while (const std::optional<ToHub> message = link_.Receive()) {
    received = true;
    std::visit([this](const auto& content) { Handle(content); }, *message);
  }
  const Stopwatch stopwatch(costs_.learning_s);
  for (const auto& [camera, state] : cameras_) {
    if (state->learner) SendGate(camera, state->learner->TrainIfDue());
  }
  return received;
}

Observation Hub::RunTeacher(const DetectRequest& request, PerCamera& state) {
  if (request.send_decision.reason == SendReason::kRepeat) {
    const auto earlier =
        std::ranges::lower_bound(state.first_pass, request.view->time, {}, &Observation::time);
    if (earlier == state.first_pass.end()) throw std::runtime_error("it changed during the scan");
    return *earlier;
  }
  const Stopwatch stopwatch(costs_.teacher_s);
  const vision::TeacherInput input{.picture = request.picture.get(),
                                   .source = request.source,
                                   .frame_number = request.frame_number,
                                   .time = request.view->time};
  Observation observation{{}, request.send_decision, input.time, input.frame_number};
  std::vector<vision::Finding>& findings = observation.findings;
  auto ready = state.prefetched.extract(input.time);
  for (const vision::Detection& detection :
       ready ? std::move(ready.mapped()) : teacher_.Detect(input))
    findings.push_back(state.zone_filter.Apply(wanted_.Apply(detection)));
  if (request.static_change && teacher_.uses_pixels() &&
      IsUnexplained(*request.static_change, findings)) {
    for (const vision::Finding& finding :
         DetectInCrop(teacher_, wanted_, input, *request.static_change)) {
      findings.push_back(state.zone_filter.Apply(finding));
    }
    ++costs_.crop_calls;
  }
  ++costs_.frames_taught;
  return observation;
}

void Hub::Handle(const DetectRequest& request) {
  PerCamera& state = StateOf(request.id.camera);
  uint64_t& next_sequence = state.next_sequence_by_boot[request.id.boot];
  if (request.id.sequence < next_sequence) return;  // This is a duplicate.
  next_sequence = request.id.sequence + 1;

  DetectResponse response{.id = request.id};
  try {
    PerCamera::Awaited& awaited = state.awaited.emplace_back(request, RunTeacher(request, state));
    awaited.request.picture.reset();
    response.findings = awaited.observation.findings;
    if (state.awaited.size() > kMaxAwaited) state.awaited.pop_front();
  } catch (const std::exception& error) {
    state.failure = error.what();
    response.failed = true;
  }
  link_.Send(std::move(response));
}

void Hub::Handle(const TrackUpdate& update) {
  PerCamera& state = StateOf(update.id.camera);
  const auto match =
      std::ranges::find(state.awaited, update.id,
                        [](const PerCamera::Awaited& awaited) { return awaited.request.id; });
  if (match == state.awaited.end()) return;
  Observation& observation = state.log.emplace_back(std::move(match->observation));
  static_cast<vision::TrackChanges&>(observation) = update.changes;
  for (vision::Sighting& sighting : observation.sightings) {
    for (vision::Waypoint& waypoint : sighting.trajectory) {
      const vision::Finding there{
          {sighting.label, sighting.score, waypoint.box}, sighting.kind, sighting.verdict};
      waypoint.zones = state.zone_filter.Apply(there).zones;
    }
  }
  const DetectRequest request = std::move(match->request);
  state.awaited.erase(match);
  if (!state.learner || request.send_decision.reason == SendReason::kRepeat) return;

  const Stopwatch stopwatch(costs_.learning_s);
  SendGate(update.id.camera, state.learner->Learn({observation, request.view, request.quarters}));
}

void Hub::RetrainOnMisses(const std::string& camera) {
  const Stopwatch stopwatch(costs_.learning_s);
  if (const auto& learner = StateOf(camera).learner) SendGate(camera, learner->RetrainOnMisses());
}

void Hub::SetFirstPass(const std::string& camera, std::span<const Observation> first_pass) {
  StateOf(camera).first_pass = first_pass;
}

void Hub::AddPrefetched(const std::string& camera, Time time,
                        std::vector<vision::Detection> detections) {
  StateOf(camera).prefetched[time] = std::move(detections);
}

void Hub::ClearPrefetched(const std::string& camera) { StateOf(camera).prefetched.clear(); }

std::vector<Observation> Hub::TakeLog(const std::string& camera) {
  return std::exchange(StateOf(camera).log, {});
}

std::optional<std::string> Hub::TakeFailure(const std::string& camera) {
  return std::exchange(StateOf(camera).failure, std::nullopt);
}

const Learner* Hub::LearnerOf(const std::string& camera) const {
  const auto found = cameras_.find(camera);
  return found != cameras_.end() ? found->second->learner.get() : nullptr;
}

}  // namespace eyelid::pipeline
