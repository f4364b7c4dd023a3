#include "pipeline/hub/local_hub.h"

#include <algorithm>
#include <stdexcept>

#include "base/time.h"

namespace eyelid::pipeline {

LocalHub::LocalHub(Analyser& analyser, vision::Medium medium, std::unique_ptr<Learner> learner,
                   HubCosts& costs)
    : analyser_(analyser), medium_(medium), learner_(std::move(learner)), costs_(costs) {
  if (learner_) SendGate(learner_->gate());
}

void LocalHub::SendGate(std::optional<Gate> gate) {
  if (gate) link_.Deliver(GateUpdate{.version = ++gate_version_, .gate = std::move(*gate)});
}

std::vector<vision::Finding> LocalHub::Detect(const DetectRequest& request) {
  const Stopwatch stopwatch(costs_.teacher_s);
  auto known = prefetched_.extract(request.view->time);
  Detector::Result result = analyser_.detector().Detect(
      request, known ? std::optional(std::move(known.mapped())) : std::nullopt);
  ++costs_.frames_taught;
  if (result.cropped) ++costs_.crop_calls;
  return std::move(result.findings);
}

// Returns the first pass's findings, and gives the request the reason that it had in that pass.
std::vector<vision::Finding> LocalHub::Repeat(DetectRequest& request) const {
  const auto earlier =
      std::ranges::lower_bound(first_pass_, request.view->time, {}, &Observation::time);
  if (earlier == first_pass_.end() || earlier->time != request.view->time)
    throw std::runtime_error("it changed during the scan");
  request.send_decision = static_cast<const SendDecision&>(*earlier);
  return earlier->findings;
}

bool LocalHub::Poll() {
  bool received = false;
  while (std::optional<DetectRequest> request = link_.TakeRequest()) {
    received = true;
    const bool repeated = request->send_decision.reason == SendReason::kRepeat;
    std::vector<vision::Finding> findings = repeated ? Repeat(*request) : Detect(*request);
    link_.Deliver(DetectResponse{.id = request->id, .findings = findings});
    log_.push_back(medium_ == vision::Medium::kVideo
                       ? analyser_.Track(*request, std::move(findings))
                       : Analyser::ObservePicture(*request, std::move(findings)));

    const Stopwatch stopwatch(costs_.learning_s);
    if (learner_ && !repeated)
      SendGate(learner_->Learn({log_.back(), request->view, request->quarters}));
  }
  const Stopwatch stopwatch(costs_.learning_s);
  if (learner_) SendGate(learner_->TrainIfDue());
  return received;
}

void LocalHub::RetrainOnMisses() {
  const Stopwatch stopwatch(costs_.learning_s);
  if (learner_) SendGate(learner_->RetrainOnMisses());
}

}  // namespace eyelid::pipeline
