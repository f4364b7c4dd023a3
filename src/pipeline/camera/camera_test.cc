#include "pipeline/camera/camera.h"

#include <gtest/gtest.h>

#include <cerrno>

#include "pipeline/messages/local_link.h"
#include "run/demo/scene.h"
#include "testing/random_gate.h"

namespace {
thread_local int64_t allocations = 0;
}  // namespace

// Counts what C++, OpenCV and FFmpeg allocate. The sanitizers have allocators of their own.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(size_t size);
void* __libc_memalign(size_t alignment, size_t size);
void* malloc(size_t size) noexcept {
  ++allocations;
  return __libc_malloc(size);
}
int posix_memalign(void** memory, size_t alignment, size_t size) noexcept {
  ++allocations;
  *memory = __libc_memalign(alignment, size);
  return *memory != nullptr ? 0 : ENOMEM;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
#endif

namespace eyelid::pipeline {
namespace {

struct CountingLink : LocalLink {
  void OnTracked(Time /*time*/, const vision::TrackChanges& /*changes*/) override { ++tracked; }

  int tracked = 0;
};

class CameraLoop : public testing::Test {
 protected:
  CameraLoop() { camera_.BeginClip("yard.mp4"); }

  void SendGate(int version, bool damaged = false) {
    Random random(1);
    vision::GateWeights weights = test::RandomGate(random);
    weights.head_bias = -1000;  // It never fires.
    if (damaged) weights.head.clear();
    gate_.weights = weights;
    link_.Deliver(GateUpdate{.version = version, .gate = gate_});
    camera_.Poll();
  }
  video::Frame NextFrame() {
    ++frame_;
    return video::MakeFrame(scene_.Render(frame_), scene_.TimeOf(frame_), frame_);
  }
  // Responds to each request with the parked car, and returns the number of requests.
  int Serve() {
    int requests = 0;
    while (const auto request = link_.TakeRequest()) {
      ++requests;
      last_ = *request;
      const vision::Finding car{{.score = 1, .box = {0.37F, 0.56F, 0.26F, 0.19F}},
                                vision::Kind::kVehicle,
                                vision::Verdict::kFound};
      link_.Deliver(DetectResponse{.id = request->id, .findings = {car}});
      camera_.Poll();
    }
    return requests;
  }
  int RequestsIn(int frames) {
    int requests = 0;
    for (int i = 0; i < frames; ++i) {
      camera_.ProcessFrame(NextFrame());
      requests += Serve();
    }
    return requests;
  }

  run::Scene scene_{
      {.actors = {run::Standing(vision::Kind::kVehicle, {.end = 600s}, 0.5F, 0.75F)}}};
  int64_t frame_ = -1;
  Gate gate_;
  DetectRequest last_;
  CountingLink link_;
  Camera camera_{7, {}, link_};
};

TEST_F(CameraLoop, AllocatesNothingForAFrameThatItDoesNotSend) {
  RequestsIn(10);
  if (allocations == 0) GTEST_SKIP() << "allocations cannot be counted under a sanitizer";
  gate_.use_quarters = true;
  gate_.views = {last_.view->thumbnail};
  SendGate(1);
  RequestsIn(1);
  int unsent = 0;
  for (int i = 0; i < 100; ++i) {
    const video::Frame frame = NextFrame();
    const int64_t before = allocations;
    camera_.Poll();
    camera_.ProcessFrame(frame);
    const int64_t made = allocations - before;
    if (Serve() > 0) continue;
    EXPECT_EQ(made, 0) << "frame " << frame.number;
    ++unsent;
  }
  EXPECT_GT(unsent, 90);
}

TEST_F(CameraLoop, CarriesALateResponseForwardAndTracksWithoutAllocating) {
  scene_ = run::Scene(
      {.actors = {run::Crossing(vision::Kind::kPerson, {.start = 1s, .end = 21s}, 0.9F)}});
  DetectRequest late;
  while (frame_ < 44) {
    camera_.ProcessFrame(NextFrame());
    while (const auto request = link_.TakeRequest()) {
      if (frame_ == 40) late = *request;
      if (frame_ < 40) link_.Deliver(DetectResponse{.id = request->id});
    }
    camera_.Poll();
  }
  const vision::Finding person{{.score = 1, .box = scene_.Present(40).at(0).box},
                               vision::Kind::kPerson,
                               vision::Verdict::kFound};
  link_.Deliver(DetectResponse{.id = late.id, .findings = {person}});
  camera_.Poll();
  const video::Frame unsent = NextFrame();
  const int64_t before = allocations;
  camera_.ProcessFrame(unsent);
  EXPECT_EQ(allocations, before);

  ASSERT_EQ(RequestsIn(1), 1);
  const vision::Trajectory& trajectory = last_.trajectories.at(0);
  EXPECT_EQ(trajectory.front().time, late.view->time);
  EXPECT_GT(Iou(trajectory.back().box, scene_.Present(frame_).at(0).box), 0.6);
}

TEST_F(CameraLoop, SendsEachCrossingThatABlindGateIgnores) {
  std::vector<run::Actor> walkers;
  for (Time start = 10s; start < 70s; start += 6s)
    walkers.push_back(run::Crossing(vision::Kind::kPerson, {start, start + 4s}, 0.97F));
  scene_ = run::Scene({.actors = walkers});
  SendGate(1);
  RequestsIn(50);
  for (size_t crossing = 0; crossing < walkers.size(); ++crossing) {
    const int requests = RequestsIn(20);
    EXPECT_GE(requests, 2) << crossing;
    EXPECT_LE(requests + RequestsIn(10), 6) << crossing;
  }
}

TEST_F(CameraLoop, SendsEveryFrameWhileTheyAreSecondsApart) {
  SendGate(1);
  RequestsIn(10);
  for (int i = 0; i < 20; ++i) {
    frame_ += 9;
    EXPECT_EQ(RequestsIn(1), 1) << i;
  }
  EXPECT_EQ(camera_.TakeAudit().skipped_time, 8 * 200ms);
  EXPECT_LE(RequestsIn(50), 1);
}

TEST_F(CameraLoop, FailsOpenOnADamagedGateAndIgnoresAnOldOne) {
  SendGate(1);
  RequestsIn(10);
  EXPECT_LE(RequestsIn(20), 1);
  SendGate(3, true);
  SendGate(2);
  EXPECT_EQ(RequestsIn(20), 10);
}

TEST_F(CameraLoop, FailsOpenOnAViewThatItsGateHasNotLearnedIn) {
  RequestsIn(10);
  gate_.views = {last_.view->thumbnail};
  SendGate(1);
  EXPECT_LE(RequestsIn(50), 1);
  scene_ = run::Scene({.knock = Time{}});
  RequestsIn(25);
  EXPECT_GE(RequestsIn(25), 5);
  EXPECT_EQ(last_.send_decision.fail_open, FailOpenReason::kNewView);
  gate_.views.push_back(last_.view->thumbnail);
  SendGate(2);
  EXPECT_LE(RequestsIn(25), 2);
}

TEST_F(CameraLoop, SendsTheQuartersAtTwiceTheScaleWhenItsGateUsesThem) {
  gate_.use_quarters = true;
  SendGate(1);
  RequestsIn(1);
  ASSERT_EQ(last_.quarters.size(), vision::kQuarters.size());
  for (size_t i = 0; i < vision::kQuarters.size(); ++i) {
    const Box& window = vision::kQuarters[i];
    const int x = static_cast<int>((window.x + 0.25F) * vision::kThumbnailWidth);
    const int y = static_cast<int>((window.y + 0.25F) * vision::kThumbnailHeight);
    double sum = 0;
    const Image& quarter = last_.quarters[i]->thumbnail;
    for (const int row : {vision::kThumbnailHeight / 2, vision::kThumbnailHeight / 2 + 1}) {
      for (const int column : {vision::kThumbnailWidth / 2, vision::kThumbnailWidth / 2 + 1})
        sum += quarter.At(column, row)[0];
    }
    EXPECT_NEAR(sum / 4, last_.view->thumbnail.At(x, y)[0], 4) << i;
  }
}

TEST_F(CameraLoop, TakesEachResponseOnceAndOnlyIfItIsItsOwn) {
  camera_.ProcessFrame(NextFrame());
  const auto request = link_.TakeRequest().value();
  EXPECT_EQ(request.id, (RequestId{.boot = 7, .sequence = 0}));
  EXPECT_EQ(request.picture->width, 320);

  link_.Deliver(DetectResponse{.id = {.boot = 6}});
  camera_.Poll();
  EXPECT_EQ(link_.tracked, 0);
  link_.Deliver(DetectResponse{.id = request.id});
  link_.Deliver(DetectResponse{.id = request.id});
  camera_.Poll();
  EXPECT_EQ(link_.tracked, 1);
  EXPECT_FALSE(link_.TakeRequest());
}

TEST_F(CameraLoop, DoesNotTakeAFailureForAnEmptyResponse) {
  camera_.ProcessFrame(NextFrame());
  link_.Deliver(DetectResponse{.id = link_.TakeRequest().value().id, .failed = true});
  camera_.Poll();
  EXPECT_EQ(link_.tracked, 0);
}

}  // namespace
}  // namespace eyelid::pipeline
