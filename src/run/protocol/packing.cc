#include "run/protocol/packing.h"

#include <zlib.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "pipeline/camera/background_model.h"
#include "video/media/jpeg.h"

namespace eyelid::run {
namespace {

// This makes a JPEG a fifth smaller than a snapshot, yet finer than most cameras' own compression.
constexpr int kRequestQuantiser = 4;
// The slightest blur can hide a new subject that the teacher barely sees.
constexpr int kNewcomerQuantiser = 2;
// The teacher downscales a picture larger than 720p, which shrinks the JPEG artefacts too.
constexpr size_t kMaxLosslessBytes = size_t{1280} * 720 * Image::kChannels;
constexpr size_t kValues = (Image::kChannels + 1) * vision::kThumbnailPixels;
constexpr size_t kTemporalNoiseAt = Image::kChannels * vision::kThumbnailPixels;

// The gate works on the difference from the background, which is mostly noise that JPEG would
// smooth away. That difference is therefore sent losslessly, and the thumbnail is rebuilt from the
// JPEG. Red and blue are coded as their excess over green, and each value as the step from the one
// before, with its sign in the lowest bit. The high bytes, nearly all zero, follow the low ones.
PackedRequest::PackedView PackView(const vision::View& view) {
  std::vector<int> values(kValues);
  for (size_t pixel = 0; pixel < vision::kThumbnailPixels; ++pixel) {
    const auto difference = [&](size_t channel) {
      const size_t i = pixel * Image::kChannels + channel;
      return view.thumbnail.pixels[i] - view.background.pixels[i];
    };
    for (size_t channel = 0; channel < Image::kChannels; ++channel) {
      values[channel * vision::kThumbnailPixels + pixel] =
          difference(channel) - (channel == Image::kGreen ? 0 : difference(Image::kGreen));
    }
    values[kTemporalNoiseAt + pixel] = view.temporal_noise[pixel];
  }
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  std::vector<uint8_t> bytes(2 * kValues);
  for (size_t i = 0; i < kValues; ++i) {
    const int zigzag = values[i] < 0 ? -2 * values[i] - 1 : 2 * values[i];
    bytes[i] = zigzag & 0xff;
    bytes[kValues + i] = zigzag >> 8;
  }
  // Noise has runs but no repeated strings, so searching for those would be slower and compress
  // less.
  z_stream stream{.next_in = bytes.data(), .avail_in = 2 * kValues};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL - 2, Z_RLE);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return {.changes = packed.substr(0, stream.total_out), .fired = view.fired};
}

// `view` must already hold the thumbnail that was scaled from the JPEG.
std::shared_ptr<const vision::View> UnpackView(const PackedRequest::PackedView& packed,
                                               vision::View view) {
  std::vector<uint8_t> bytes(2 * kValues);
  uLongf size = bytes.size();
  if (uncompress(bytes.data(), &size, reinterpret_cast<const Bytef*>(packed.changes.data()),
                 packed.changes.size()) != Z_OK ||
      size != bytes.size()) {
    throw std::runtime_error("what the gate saw is damaged");
  }
  std::vector<int> values(kValues);
  for (size_t i = 0; i < kValues; ++i) {
    const int zigzag = bytes[i] | bytes[kValues + i] << 8;
    values[i] = zigzag % 2 == 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }
  std::partial_sum(values.begin(), values.end(), values.begin());
  for (size_t pixel = 0; pixel < vision::kThumbnailPixels; ++pixel) {
    const int64_t green = values[Image::kGreen * vision::kThumbnailPixels + pixel];
    for (size_t channel = 0; channel < Image::kChannels; ++channel) {
      const int64_t difference = values[channel * vision::kThumbnailPixels + pixel] +
                                 (channel == Image::kGreen ? 0 : green);
      uint8_t& level = view.thumbnail.pixels[pixel * Image::kChannels + channel];
      uint8_t& background = view.background.pixels[pixel * Image::kChannels + channel];
      background = std::clamp<int64_t>(level - difference, 0, UINT8_MAX);
      level = std::clamp<int64_t>(background + difference, 0, UINT8_MAX);
    }
    view.temporal_noise[pixel] = values[kTemporalNoiseAt + pixel];
  }
  view.fired = packed.fired;
  return std::make_shared<const vision::View>(std::move(view));
}

}  // namespace

PackedRequest Pack(const pipeline::DetectRequest& request) {
  const bool newcomer = request.send_decision.reason == pipeline::SendReason::kFired ||
                        request.send_decision.reason == pipeline::SendReason::kWeak;
  PackedRequest packed{.boot = static_cast<int64_t>(request.id.boot),
                       .sequence = static_cast<int64_t>(request.id.sequence),
                       .time = request.view->time,
                       .source = request.source,
                       .frame_number = request.frame_number,
                       .send_decision = request.send_decision,
                       .jpeg = video::EncodeJpeg(*request.picture,
                                                 newcomer ? kNewcomerQuantiser : kRequestQuantiser),
                       .views = {PackView(*request.view)},
                       .static_change = request.static_change,
                       .stationary_objects = request.stationary_objects,
                       .trajectories = request.trajectories};
  for (const auto& quarter : request.quarters) packed.views.push_back(PackView(*quarter));
  if (newcomer && request.picture->pixels.size() <= kMaxLosslessBytes)
    packed.lossless = request.picture;
  // The request's frame may be older than the last frame that the camera has processed.
  for (vision::StationaryObject& object : packed.stationary_objects)
    object.last_present = std::min(object.last_present, packed.time);
  return packed;
}

pipeline::DetectRequest Unpack(const PackedRequest& packed) {
  constexpr int kMaxPictureSidePx = 1920;
  const video::Frame frame = video::DecodeJpeg(packed.jpeg);
  vision::View view{.time = packed.time};
  video::Scaler().Scale(frame, view.thumbnail);
  pipeline::DetectRequest request{
      .id = {.boot = static_cast<uint64_t>(packed.boot),
             .sequence = static_cast<uint64_t>(packed.sequence)},
      .source = packed.source,
      .frame_number = packed.frame_number,
      .send_decision = packed.send_decision,
      .picture = packed.lossless
                     ? packed.lossless
                     : std::make_shared<const Image>(video::ToImage(frame, kMaxPictureSidePx)),
      .view = UnpackView(packed.views.at(0), view),
      .static_change = packed.static_change,
      .stationary_objects = packed.stationary_objects,
      .trajectories = packed.trajectories};
  if (packed.views.size() == 1) return request;
  Image doubled(2 * vision::kThumbnailWidth, 2 * vision::kThumbnailHeight);
  video::Scaler().Scale(frame, doubled);
  for (size_t i = 0; i < vision::kQuarters.size(); ++i) {
    pipeline::CutQuarter(doubled, i, view.thumbnail);
    request.quarters.push_back(UnpackView(packed.views.at(1 + i), view));
  }
  return request;
}

PackedGateUpdate Pack(std::optional<pipeline::Gate> gate, const vision::CellMask& zone_mask) {
  PackedGateUpdate packed{.gate = std::move(gate), .zone_mask = zone_mask};
  if (!packed.gate) return packed;
  for (const Image& view : std::exchange(packed.gate->views, {}))
    packed.views.push_back({video::EncodeJpeg(view)});
  return packed;
}

pipeline::GateUpdate Unpack(PackedGateUpdate packed) {
  pipeline::GateUpdate update{
      .gate = std::move(packed.gate)
                  .value_or(pipeline::Gate{.fail_open = pipeline::FailOpenReason::kUntrained}),
      .zone_mask = packed.zone_mask};
  for (const PackedGateUpdate::View& view : packed.views) {
    video::Scaler().Scale(video::DecodeJpeg(view.jpeg),
                          update.gate.views.emplace_back(vision::BlankThumbnail()));
  }
  return update;
}

}  // namespace eyelid::run
