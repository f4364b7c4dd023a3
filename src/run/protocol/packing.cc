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

// A fifth smaller than a snapshot, and still finer than most cameras' own compression.
constexpr int kQuestionQuantiser = 4;
// A newcomer that the teacher barely sees can be lost to the least blur.
constexpr int kNewcomerQuantiser = 2;
// The teacher shrinks a picture larger than 720p, and JPEG's flaws with it.
constexpr size_t kLargestExactBytes = size_t{1280} * 720 * Image::kChannels;
constexpr size_t kValues = (Image::kChannels + 1) * vision::kThumbnailPixels;
constexpr size_t kRestlessnessAt = Image::kChannels * vision::kThumbnailPixels;

// A gate goes by the difference from the background, which is mostly noise that JPEG would smooth
// away. So that is sent exactly, and the picture itself, which need not be, comes from the JPEG.
// Red and blue go as their excess over green, and each value as the step from the one before, with
// its sign in the lowest bit. The high bytes, nearly all zero, follow the low ones.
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
    values[kRestlessnessAt + pixel] = view.temporal_noise[pixel];
  }
  std::adjacent_difference(values.begin(), values.end(), values.begin());
  std::vector<uint8_t> bytes(2 * kValues);
  for (size_t i = 0; i < kValues; ++i) {
    const int folded = values[i] < 0 ? -2 * values[i] - 1 : 2 * values[i];
    bytes[i] = folded & 0xff;
    bytes[kValues + i] = folded >> 8;
  }
  // Noise has runs but no repeats, and a search for those makes it both slower and larger.
  z_stream stream{.next_in = bytes.data(), .avail_in = 2 * kValues};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL - 2, Z_RLE);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return {.changes = packed.substr(0, stream.total_out), .fired = view.fired};
}

// `view` has its thumbnail from the JPEG.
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
    const int folded = bytes[i] | bytes[kValues + i] << 8;
    values[i] = folded % 2 == 0 ? folded / 2 : -(folded + 1) / 2;
  }
  std::partial_sum(values.begin(), values.end(), values.begin());
  for (size_t pixel = 0; pixel < vision::kThumbnailPixels; ++pixel) {
    const int64_t green = values[Image::kGreen * vision::kThumbnailPixels + pixel];
    for (size_t channel = 0; channel < Image::kChannels; ++channel) {
      const int64_t difference = values[channel * vision::kThumbnailPixels + pixel] +
                                 (channel == Image::kGreen ? 0 : green);
      uint8_t& level = view.thumbnail.pixels[pixel * Image::kChannels + channel];
      uint8_t& behind = view.background.pixels[pixel * Image::kChannels + channel];
      behind = std::clamp<int64_t>(level - difference, 0, UINT8_MAX);
      level = std::clamp<int64_t>(behind + difference, 0, UINT8_MAX);
    }
    view.temporal_noise[pixel] = values[kRestlessnessAt + pixel];
  }
  view.fired = packed.fired;
  return std::make_shared<const vision::View>(std::move(view));
}

}  // namespace

PackedRequest Pack(const pipeline::DetectRequest& request) {
  const bool newcomer = request.grounds.reason == pipeline::SendReason::kFired ||
                        request.grounds.reason == pipeline::SendReason::kWeak;
  PackedRequest parcel{.boot = static_cast<int64_t>(request.id.boot),
                       .sequence = static_cast<int64_t>(request.id.sequence),
                       .time = request.view->time,
                       .source = request.source,
                       .frame_number = request.frame_number,
                       .grounds = request.grounds,
                       .jpeg = video::EncodeJpeg(
                           *request.picture, newcomer ? kNewcomerQuantiser : kQuestionQuantiser),
                       .views = {PackView(*request.view)},
                       .static_change = request.static_change,
                       .stationary_objects = request.stationary_objects,
                       .trajectories = request.trajectories};
  for (const auto& quarter : request.quarters) parcel.views.push_back(PackView(*quarter));
  if (newcomer && request.picture->pixels.size() <= kLargestExactBytes)
    parcel.lossless = request.picture;
  // The frame may be an earlier one than the camera has got to.
  for (vision::StationaryObject& object : parcel.stationary_objects)
    object.last_present = std::min(object.last_present, parcel.time);
  return parcel;
}

pipeline::DetectRequest Unpack(const PackedRequest& parcel, const std::string& camera) {
  constexpr int kLongestShownSidePx = 1920;
  const video::Frame frame = video::DecodeJpeg(parcel.jpeg);
  vision::View view{.time = parcel.time};
  video::Scaler().Scale(frame, view.thumbnail);
  pipeline::DetectRequest request{
      .id = {.camera = camera,
             .boot = static_cast<uint64_t>(parcel.boot),
             .sequence = static_cast<uint64_t>(parcel.sequence)},
      .source = parcel.source,
      .frame_number = parcel.frame_number,
      .grounds = parcel.grounds,
      .picture = parcel.lossless
                     ? parcel.lossless
                     : std::make_shared<const Image>(video::ToImage(frame, kLongestShownSidePx)),
      .view = UnpackView(parcel.views.at(0), view),
      .static_change = parcel.static_change,
      .stationary_objects = parcel.stationary_objects,
      .trajectories = parcel.trajectories};
  if (parcel.views.size() == 1) return request;
  Image fine(2 * vision::kThumbnailWidth, 2 * vision::kThumbnailHeight);
  video::Scaler().Scale(frame, fine);
  for (size_t i = 0; i < vision::kQuarters.size(); ++i) {
    pipeline::CutQuarter(fine, i, view.thumbnail);
    request.quarters.push_back(UnpackView(parcel.views.at(1 + i), view));
  }
  return request;
}

PackedGateUpdate Pack(std::optional<pipeline::Gate> gate, const vision::CellMask& zone_mask) {
  PackedGateUpdate orders{.gate = std::move(gate), .zone_mask = zone_mask};
  if (!orders.gate) return orders;
  for (const Image& view : std::exchange(orders.gate->views, {}))
    orders.views.push_back({video::EncodeJpeg(view)});
  return orders;
}

pipeline::GateUpdate Unpack(PackedGateUpdate orders) {
  pipeline::GateUpdate update{
      .gate = std::move(orders.gate)
                  .value_or(pipeline::Gate{.fail_open = pipeline::FailOpenReason::kUntrained}),
      .zone_mask = orders.zone_mask};
  for (const PackedGateUpdate::View& view : orders.views) {
    video::Scaler().Scale(video::DecodeJpeg(view.jpeg),
                          update.gate.views.emplace_back(vision::BlankThumbnail()));
  }
  return update;
}

}  // namespace eyelid::run
