#pragma once

namespace eyelid::inline base {

// A rectangle, given by its left, top, width and height as fractions of the upright picture.
struct Box {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  [[nodiscard]] float Right() const { return x + width; }
  [[nodiscard]] float Bottom() const { return y + height; }
  [[nodiscard]] float CentreX() const { return x + width / 2; }
  [[nodiscard]] float CentreY() const { return y + height / 2; }
  [[nodiscard]] float Area() const { return width * height; }
  // Returns a box with the same centre and both sides multiplied by `factor`.
  [[nodiscard]] Box Scaled(float factor) const;
  bool operator==(const Box&) const = default;
};

inline constexpr Box kWholePicture{.x = 0, .y = 0, .width = 1, .height = 1};

// The result has zero area if the boxes do not overlap.
Box Intersection(const Box& a, const Box& b);

// Returns the smallest box that contains both boxes.
Box BoundingBox(const Box& a, const Box& b);

// Interpolates linearly, from `a` at a share of 0 to `b` at a share of 1.
Box Interpolate(const Box& a, const Box& b, float share);

// These convert a box from fractions of the picture to fractions of a window within it, and back.
Box IntoWindow(const Box& box, const Box& window);
Box OutOfWindow(const Box& box, const Box& window);

// Intersection over union.
float Iou(const Box& a, const Box& b);

// Returns the distance between the boxes' centres, divided by the longest side of either box.
float DistanceInLengths(const Box& a, const Box& b);

// Returns the share of the area of `box` that lies inside `cover`.
float ShareCovered(const Box& box, const Box& cover);

}  // namespace eyelid::inline base
