#include "addons/wake/frigate.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/url.h"

namespace eyelid::addons {
namespace {

constexpr double kLongestStartUpS = 120;
// Frigate's own review of an object goes on a little after its count has fallen.
constexpr Time kHoldAfterVisit = 5s;
// After this many, the user should know why the camera stays on.
constexpr int kRequestsBeforeNotice = 3;

std::string RootOf(const FrigateOptions& options) {
  return fmt::format("{}/{}/", options.prefix, options.camera);
}

transport::Message Order(const FrigateOptions& options, bool on) {
  return {.topic = RootOf(options) + options.toggle + "/set", .payload = on ? "ON" : "OFF"};
}

}  // namespace

void FrigateOptions::Validate() const {
  ValidateName(camera, "the camera's name");
  const std::string root = RootOf(*this);
  if (prefix.empty() || camera.find('/') != std::string::npos || !transport::IsTopicFilter(root) ||
      root.find_first_of("+#") != std::string::npos) {
    throw std::invalid_argument(fmt::format("{:?} cannot be the start of Frigate's topics", root));
  }
  if (!(start_up_s >= 0 && start_up_s <= kLongestStartUpS)) {
    throw std::invalid_argument(
        fmt::format("--start-up is {}; it must be from 0 to {}", start_up_s, kLongestStartUpS));
  }
  if (!wake.Sleeps()) throw std::invalid_argument("give a --wake-tag or a --wake-trigger");
  if (!wake.power_on.empty())
    throw std::invalid_argument("power commands are for Eyelid's own cameras, not for Frigate's");
  wake.Validate();
}

transport::ClientOptions FrigateSwitch::ClientOptionsFor(const FrigateOptions& options) {
  const std::string root = RootOf(options);
  std::vector<std::string> filters = WakeController::SubscriptionsOf(options.wake);
  filters.insert(filters.end(),
                 {options.prefix + "/available", options.prefix + "/camera_activity", root + "+",
                  root + "+/active", root + options.toggle + "/state", root + "status/detect"});
  return {.client = fmt::format("eyelid.wake.{}.{}", IdFromName(options.prefix),
                                IdFromName(options.camera)),
          .subscriptions = filters,
          .will = Order(options, true)};
}

FrigateSwitch::FrigateSwitch(FrigateOptions options, const std::filesystem::path& data_dir,
                             WakeController::Inputs ears, const Clock& clock, const Log& log)
    : options_(std::move(options)),
      root_(RootOf(options_)),
      bus_(*ears.broker),
      clock_(clock),
      log_(log),
      controller_(root_.substr(0, root_.size() - 1), options_.wake, data_dir, ears, clock, log),
      counts_(options_.find) {}

void FrigateSwitch::ForgetCounts() {
  counts_.Reset();
  asking_.Expire();
  unanswered_requests_ = 0;
}

void FrigateSwitch::AskForCounts(Time now) {
  if (counts_.Known() || !frigate_up_ || !asking_.Due(now)) return;
  // Frigate answers on camera_activity, whatever the payload.
  bus_.Publish({.topic = options_.prefix + "/onConnect", .payload = "eyelid"});
  if (unanswered_requests_++ == kRequestsBeforeNotice) {
    log_(
        fmt::format("{}: it stays on until Frigate says what is in view. Check the camera's name, "
                    "and that the broker lets {}/onConnect through.",
                    options_.camera, options_.prefix));
  }
}

void FrigateSwitch::Read(const transport::Message& post) {
  if (post.topic == options_.prefix + "/available") {
    frigate_up_ = post.payload == transport::kOnlinePayload;
    // It may have restarted, or have missed an order, or we a count.
    ForgetCounts();
    on_since_.reset();
    ordered_.reset();
  } else if (post.topic == options_.prefix + "/camera_activity") {
    counts_.ReadActivity(options_.camera, post.payload);
  } else if (post.topic == root_ + options_.toggle + "/state") {
    reported_ = post.payload == "ON";
    // Someone else has switched it off in mid-visit, and the counts may or may not fall.
    if (!*reported_ && counts_.AnyPresent()) ForgetCounts();
  } else if (post.topic == root_ + "status/detect") {
    stream_up_ = post.payload == transport::kOnlinePayload;
  } else if (post.topic.starts_with(root_)) {
    counts_.ReadCount(post.topic.substr(root_.size()), post.payload);
  }
  if (counts_.AnyPresent()) last_present_ = clock_.Now();
}

pipeline::PresenceState FrigateSwitch::Presence(Time now) {
  const bool present = counts_.AnyPresent();
  if (present) last_present_ = now;
  const bool lately = last_present_ && std::chrono::abs(now - *last_present_) < kHoldAfterVisit;
  const bool may_be_present = lately || !counts_.Known();
  if (!(controller_.awake() && session_ != 0 && frigate_up_ && reported_.value_or(true))) {
    on_since_.reset();
    return {.busy = may_be_present};
  }
  const Time on_for = now - on_since_.emplace(std::min(now, on_since_.value_or(now)));
  const Time start_up = FromSeconds(options_.start_up_s);
  if (!present && !counts_.Known()) return {.busy = true, .overdue = on_for > start_up};
  if (!lately && (on_for < start_up || !stream_up_)) return {};
  return {.in_view = present, .busy = lately || on_for < start_up + vision::kVisitGap};
}

void FrigateSwitch::Poll() {
  const Time now = clock_.Now();
  if (const int64_t session = bus_.session(); std::exchange(session_, session) != session) {
    ordered_.reset();
    ForgetCounts();  // A count is sent only once, so a change may have been lost.
  }
  controller_.Poll([this](const transport::Message& post) { Read(post); });
  const bool was_on = controller_.awake();
  controller_.Decide(Presence(now));
  const bool on = controller_.awake();
  if (on != was_on)
    log_(
        fmt::format("{}: {}. {}", options_.camera, on ? "on" : "off", controller_.Report().reason));
  if (session_ == 0) return;
  AskForCounts(now);
  if (std::exchange(ordered_, on) != on || (reported_ == !on && insisting_.Due(now))) {
    bus_.Publish(Order(options_, on));
    insisting_.Restart(now);
  }
}

std::string FrigateSwitch::Summary() const {
  const WakeReport report = controller_.Report();
  return fmt::format(
      "{} was off for {} and on for {}. Wakes: {}, of which {} were uncalled for, and {} of those "
      "found a subject. Readings: {} taken; {} ignored.",
      options_.camera, FormatOffset(report.asleep), FormatOffset(report.awake), report.wakes,
      report.exploratory_wakes, report.exploratory_finds, report.readings.taken,
      report.readings.DescribeIgnored());
}

}  // namespace eyelid::addons
