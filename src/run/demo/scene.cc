#include "run/demo/scene.h"

#include <opencv2/imgproc.hpp>

#include "base/files.h"
#include "base/opencv_view.h"
#include "base/random.h"
#include "video/media/video_writer.h"

namespace eyelid::run {
namespace {

// The literal numbers in the drawing functions are the drawing itself: positions as fractions, and
// colours.

constexpr int kNoiseLevels = 3;
constexpr int kNoiseMiddle = 128;
constexpr double kInfraredNoise = 2.5;
constexpr double kNightLight = 0.25;
constexpr double kKnockDegrees = 4;
constexpr int kLeafCount = 170;
constexpr int kRaindropCount = 110;
constexpr int kRippleCount = 450;
constexpr int kSubpixelBits = 4;
enum Stream : uint8_t { kBackgroundStream, kLeafStream, kFirstFrameStream };

// Draws in fractions of a box, smoothly enough that slow movement shows.
class Pen {
 public:
  Pen(Image& image, const Box& frame)
      : canvas_(AsMat(image)), frame_(ToRect(frame, canvas_.size())) {}

  void Polygon(std::initializer_list<cv::Point2f> corners, const cv::Scalar& colour) {
    std::vector<cv::Point> points;
    for (const cv::Point2f& corner : corners) points.push_back(ToFixedPoint(corner));
    cv::fillConvexPoly(canvas_, points, colour, cv::LINE_AA, kSubpixelBits);
  }
  void Rectangle(float left, float top, float right, float bottom, const cv::Scalar& colour) {
    Polygon({{left, top}, {right, top}, {right, bottom}, {left, bottom}}, colour);
  }
  void Ellipse(cv::Point2f centre, cv::Point2f radii, const cv::Scalar& colour) {
    const cv::Point size = ToFixedPoint(radii) - ToFixedPoint({0, 0});
    cv::ellipse(canvas_, ToFixedPoint(centre), {std::abs(size.x), size.y}, 0, 0, 360, colour,
                cv::FILLED, cv::LINE_AA, kSubpixelBits);
  }
  void Line(cv::Point2f from, cv::Point2f to, const cv::Scalar& colour) {
    cv::line(canvas_, ToFixedPoint(from), ToFixedPoint(to), colour, 1, cv::LINE_AA, kSubpixelBits);
  }

 private:
  [[nodiscard]] cv::Point ToFixedPoint(cv::Point2f point) const {
    return cv::Point2f(frame_.x + point.x * frame_.width, frame_.y + point.y * frame_.height) *
           (1 << kSubpixelBits);
  }

  cv::Mat canvas_;
  cv::Rect2f frame_;
};

void DrawYard(Image& image, Random& random) {
  Pen pen(image, kWholePicture);
  pen.Rectangle(0, 0, 1, 0.5F, {128, 142, 160});
  pen.Rectangle(0, 0.48F, 1, 1, {70, 96, 62});
  for (int tuft = 0; tuft < 900; ++tuft) {
    const float shade = random.Uniform(-14, 14);
    pen.Ellipse({random.Uniform(0, 1), random.Uniform(0.49F, 1)}, {0.008F, 0.005F},
                {70 + shade, 96 + shade, 62 + shade});
  }
  pen.Rectangle(0, 0.68F, 1, 0.9F, {98, 96, 97});
  for (int stone = 0; stone < 500; ++stone) {
    pen.Ellipse({random.Uniform(0, 1), random.Uniform(0.69F, 0.89F)}, {0.004F, 0.003F},
                cv::Scalar::all(random.Uniform(80, 116)));
  }
  for (int post = 0; post < 26; ++post) {
    const float x = static_cast<float>(post) * 0.021F;
    pen.Rectangle(x, 0.42F, x + 0.011F, 0.53F, {150, 144, 132});
  }
  pen.Rectangle(0.55F, 0.22F, 0.96F, 0.6F, {146, 128, 112});
  pen.Polygon({{0.52F, 0.23F}, {0.62F, 0.06F}, {0.89F, 0.06F}, {0.99F, 0.23F}}, {78, 64, 62});
  pen.Rectangle(0.72F, 0.36F, 0.79F, 0.6F, {66, 56, 50});
  for (const float x : {0.59F, 0.84F}) pen.Rectangle(x, 0.32F, x + 0.08F, 0.46F, {62, 72, 82});
  pen.Ellipse({0.755F, 0.31F}, {0.008F, 0.014F}, {190, 190, 180});
  pen.Rectangle(0.165F, 0.3F, 0.195F, 0.62F, {72, 60, 52});
}

void DrawLeaves(Image& image, float sway_s, Random random) {
  Pen pen(image, kWholePicture);
  const float gust = 0.6F + 0.4F * std::sin(sway_s * 0.37F);
  for (int leaf = 0; leaf < kLeafCount; ++leaf) {
    const float angle = random.Uniform(0, 6.283F);
    const float reach = std::sqrt(random.Uniform(0, 1));
    const float phase = sway_s * random.Uniform(1.5F, 3.5F) + angle;
    const float shade = random.Uniform(-26, 34);
    pen.Ellipse({0.18F + 0.14F * reach * std::cos(angle) + 0.014F * gust * std::sin(phase),
                 0.24F + 0.2F * reach * std::sin(angle) + 0.01F * gust * std::cos(phase)},
                {0.016F, 0.02F}, {52 + shade, 92 + shade, 50 + shade});
  }
}

void DrawWater(Image& image, Random& random) {
  Pen pen(image, kWholePicture);
  pen.Rectangle(0, 0.6F, 1, 1, {96, 112, 118});
  for (int ripple = 0; ripple < kRippleCount; ++ripple) {
    const float shade = random.Uniform(-22, 22);
    pen.Ellipse({random.Uniform(0, 1), random.Uniform(0.61F, 1)}, {0.02F, 0.008F},
                {96 + shade, 112 + shade, 118 + shade});
  }
}

void DrawRain(Image& image, Random& random) {
  Image wet = image;
  Pen pen(wet, kWholePicture);
  for (int drop = 0; drop < kRaindropCount; ++drop) {
    const cv::Point2f top{random.Uniform(0, 1), random.Uniform(-0.05F, 1)};
    pen.Line(top, top + cv::Point2f(-0.006F, 0.06F), {205, 210, 218});
  }
  cv::addWeighted(AsMat(image), 0.6, AsMat(wet), 0.4, 0, AsMat(image));
}

// `stride` swings from -1 to 1 as the actor walks.
void DrawFigure(Pen& pen, const Actor& actor, float stride) {
  const auto coat_or = [&](const cv::Scalar& usual) {
    return actor.coat ? cv::Scalar((*actor.coat)[0], (*actor.coat)[1], (*actor.coat)[2]) : usual;
  };
  if (actor.kind == vision::Kind::kVehicle) {
    const cv::Scalar paint = coat_or({28, 76, 190});
    pen.Polygon({{0.14F, 0.45F}, {0.27F, 0}, {0.64F, 0}, {0.8F, 0.45F}}, paint);
    pen.Polygon({{0.23F, 0.4F}, {0.31F, 0.1F}, {0.61F, 0.1F}, {0.71F, 0.4F}}, {170, 186, 196});
    pen.Rectangle(0, 0.42F, 1, 0.84F, paint);
    for (const float x : {0.2F, 0.8F}) pen.Ellipse({x, 0.82F}, {0.075F, 0.18F}, {26, 26, 26});
  } else if (actor.bird) {
    const cv::Scalar feathers = coat_or({208, 172, 34});
    pen.Polygon({{0, 0.75F}, {0.35F, 0.4F}, {0.7F, 0.45F}, {0.55F, 0.75F}}, feathers);
    pen.Polygon({{0.6F, 0.5F}, {0.68F, 0.05F}, {0.76F, 0.05F}, {0.72F, 0.5F}}, feathers);
    pen.Polygon({{0.68F, 0}, {1, 0.1F}, {0.7F, 0.16F}}, feathers);
    for (const float foot : {0.5F + 0.1F * stride, 0.5F - 0.1F * stride})
      pen.Line({0.5F, 0.7F}, {foot, 1}, feathers);
  } else if (actor.kind == vision::Kind::kAnimal) {
    const cv::Scalar fur = coat_or({208, 172, 34});
    pen.Ellipse({0.44F, 0.45F}, {0.34F, 0.22F}, fur);
    pen.Ellipse({0.84F, 0.2F}, {0.16F, 0.2F}, fur);
    pen.Polygon({{0, 0.05F}, {0.2F, 0.35F}, {0.14F, 0.5F}}, fur);
    for (const float x : {0.2F, 0.62F}) {
      const float foot = x + 0.07F * stride;
      pen.Polygon({{x, 0.5F}, {x + 0.12F, 0.5F}, {foot + 0.09F, 1}, {foot, 1}}, fur);
    }
  } else {
    for (const float foot : {0.36F + 0.3F * stride, 0.36F - 0.3F * stride}) {
      pen.Polygon({{0.25F, 0.55F}, {0.75F, 0.55F}, {foot + 0.28F, 1}, {foot, 1}},
                  actor.coat ? coat_or({}) * 0.64 : cv::Scalar(128, 18, 46));
    }
    pen.Ellipse({0.5F, 0.39F}, {0.46F, 0.24F}, coat_or({200, 30, 72}));
    pen.Ellipse({0.5F, 0.09F}, {0.28F, 0.09F}, coat_or({200, 30, 72}));
    pen.Ellipse({0.6F, 0.1F}, {0.14F, 0.05F}, {222, 184, 160});
  }
}

std::optional<Box> ActorBoxAt(const Actor& actor, Time time, const SceneOptions& scene) {
  if (time < actor.When().start || time > actor.When().end) return std::nullopt;
  const auto to = std::ranges::lower_bound(actor.path.begin() + 1, actor.path.end(), time, {},
                                           &Actor::Waypoint::time);
  const Actor::Waypoint& from = *(to - 1);
  const auto done = static_cast<float>(Seconds(time - from.time) / Seconds(to->time - from.time));
  const float x = std::lerp(from.x, to->x, done);
  const float y = std::lerp(from.y, to->y, done);
  constexpr std::array kAspects = {0.36F, 2.4F, 1.5F, 0.36F};  // In the order of Kind.
  const float width = actor.height * kAspects.at(static_cast<size_t>(actor.kind)) *
                      static_cast<float>(scene.height) / static_cast<float>(scene.width);
  return Box{.x = x - width / 2, .y = y - actor.height, .width = width, .height = actor.height};
}

void DrawActor(Image& image, const Actor& actor, Box box) {
  const float stride = std::sin(box.CentreX() * 70);
  if (actor.path.back().x < actor.path.front().x) {  // The actor faces the way that it moves.
    box.x = box.Right();
    box.width = -box.width;
  }
  Pen pen(image, box);
  DrawFigure(pen, actor, stride);
}

// Leaves are bright in infrared, and the camera's own lamp reaches only so far.
void TurnInfrared(const cv::Mat& picture, const Image& vignette) {
  const cv::Matx33f grey(0.1F, 1.9F, -0.9F, 0.1F, 1.9F, -0.9F, 0.1F, 1.9F, -0.9F);
  cv::transform(picture, picture, grey);
  cv::multiply(picture, AsMat(vignette), picture, 1.0 / 255);
}

cv::Matx23d KnockTransform() { return cv::getRotationMatrix2D_({0, 0}, kKnockDegrees, 1.05); }

float UsualHeight(vision::Kind kind) {
  constexpr std::array kHeights = {0.27F, 0.19F, 0.11F, 0.27F};  // In the order of Kind.
  return kHeights.at(static_cast<size_t>(kind));
}

}  // namespace

Actor Crossing(vision::Kind kind, TimeSpan when, float y, bool leftward) {
  const float outside = kind == vision::Kind::kVehicle ? 0.13F : 0.04F;
  const float from = leftward ? 1 + outside : -outside;
  return {
      .kind = kind,
      .height = UsualHeight(kind),
      .path = {{.time = when.start, .x = from, .y = y}, {.time = when.end, .x = 1 - from, .y = y}}};
}

Actor Standing(vision::Kind kind, TimeSpan when, float x, float y) {
  return {.kind = kind,
          .height = UsualHeight(kind),
          .path = {{.time = when.start, .x = x, .y = y}, {.time = when.end, .x = x, .y = y}}};
}

Scene::Scene(SceneOptions options)
    : options_(std::move(options)),
      background_(options_.width, options_.height),
      lamplight_(options_.width, options_.height),
      vignette_(options_.width, options_.height, 90),
      noise_(options_.width, 2 * options_.height) {
  // Actors further down the picture are nearer, so they are drawn last.
  std::ranges::stable_sort(options_.actors, {}, [](const Actor& actor) { return actor.path[0].y; });
  Random random(options_.seed, kBackgroundStream);
  DrawYard(background_, random);
  Pen(lamplight_, kWholePicture).Ellipse({0.755F, 0.55F}, {0.2F, 0.32F}, {66, 62, 50});
  cv::GaussianBlur(AsMat(lamplight_), AsMat(lamplight_), {}, options_.width * 0.04);
  Pen(lamplight_, kWholePicture).Ellipse({0.755F, 0.31F}, {0.012F, 0.02F}, cv::Scalar::all(255));
  Pen(vignette_, kWholePicture).Ellipse({0.5F, 0.8F}, {0.4F, 0.45F}, cv::Scalar::all(240));
  cv::blur(AsMat(vignette_), AsMat(vignette_), {options_.width / 4, options_.width / 4});
  for (uint8_t& level : noise_.pixels) {
    level = kNoiseMiddle + random.Integer(-kNoiseLevels, kNoiseLevels);
  }
}

int64_t Scene::frame_count() const {
  return std::llround(Seconds(options_.length) * options_.frame_rate);
}

Time Scene::TimeOf(int64_t frame) const {
  return FromSeconds(static_cast<double>(frame) / options_.frame_rate);
}

Image Scene::Render(int64_t frame) const {
  const Time time = TimeOf(frame);
  const auto during = [&](const std::optional<TimeSpan>& span) {
    return span && time >= span->start && time < span->end;
  };
  const auto take = static_cast<float>(options_.take);
  Random random(options_.seed + (options_.take << 32), kFirstFrameStream + frame);
  Image image = background_;
  const cv::Mat picture = AsMat(image);
  DrawLeaves(image, static_cast<float>(Seconds(time)) + 17 * take,
             Random(options_.seed, kLeafStream));
  if (options_.flooded) DrawWater(image, random);
  if (during(options_.lamp)) cv::add(picture, AsMat(lamplight_), picture);
  for (const Actor& actor : options_.actors) {
    if (const std::optional<Box> box = ActorBoxAt(actor, time, options_))
      DrawActor(image, actor, *box);
  }
  if (during(options_.rain)) DrawRain(image, random);
  if (options_.knock && time >= *options_.knock) {
    cv::warpAffine(picture.clone(), picture, KnockTransform(), picture.size(), cv::INTER_LINEAR,
                   cv::BORDER_REFLECT);
  }
  const bool infrared = options_.infrared && time >= *options_.infrared;
  const double noise = infrared ? kInfraredNoise : 1;
  const int top = random.Integer(0, options_.height);
  if (infrared) TurnInfrared(picture, vignette_);
  cv::addWeighted(picture, infrared ? 1 : Daylight(time),
                  AsMat(noise_).rowRange(top, top + options_.height), noise, -kNoiseMiddle * noise,
                  picture);
  return image;
}

double Scene::Daylight(Time time) const {
  const std::optional<TimeSpan>& dusk = options_.dusk;
  if (!dusk) return 1;
  return std::lerp(1.0, kNightLight,
                   std::clamp(Seconds(time - dusk->start) / Seconds(dusk->Length()), 0.0, 1.0));
}

bool Scene::IsDark(int64_t frame) const {
  return Daylight(TimeOf(frame)) < 0.5 ||
         (options_.infrared && TimeOf(frame) >= *options_.infrared);
}

std::vector<Scene::Presence> Scene::Present(int64_t frame) const {
  const Time time = TimeOf(frame);
  const cv::Size2f size = cv::Size(options_.width, options_.height);
  std::vector<Presence> present;
  for (size_t i = 0; i < options_.actors.size(); ++i) {
    std::optional<Box> box = ActorBoxAt(options_.actors[i], time, options_);
    if (!box || options_.actors[i].shadow) continue;
    if (options_.knock && time >= *options_.knock) {
      const cv::Rect2f rect = ToRect(*box, size);
      std::vector<cv::Point2f> corners = {
          rect.tl(), rect.br(), {rect.x, rect.br().y}, {rect.br().x, rect.y}};
      cv::transform(corners, corners, KnockTransform());
      box = ToBox(cv::boundingRect(corners), size);
    }
    present.push_back({.actor = i, .kind = options_.actors[i].kind, .box = *box});
  }
  return present;
}

void Scene::WriteVideo(const std::filesystem::path& path) const {
  AtomicFile file(path);
  video::VideoWriter writer(file.path(), {.width = options_.width, .height = options_.height},
                            options_.frame_rate);
  for (int64_t frame = 0; frame < frame_count(); ++frame)
    writer.Write(Render(frame), TimeOf(frame));
  writer.Finish();
  file.Commit();
}

}  // namespace eyelid::run
