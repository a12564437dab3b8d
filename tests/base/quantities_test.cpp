#include "base/quantities.hpp"

#include <gtest/gtest.h>

#include "base/big_count.hpp"

namespace antipode {
namespace {

TEST(Quantities, SizesAreInPowersOf1024) {
  EXPECT_EQ(parse_size("512M"), 536'870'912U);
  EXPECT_EQ(parse_size("2 gb"), 2'147'483'648U);
  EXPECT_EQ(parse_size("1.5TiB"), 1'649'267'441'664U);
  EXPECT_EQ(parse_size("4096"), 4096U);
}

TEST(Quantities, MalformedTextIsRefused) {
  for (const char* text : {"", "G", "-1G", "2X", "1.2.3M", "2GG", "99999999P"}) {
    EXPECT_FALSE(parse_size(text)) << text;
  }
  for (const char* text : {"", "-1", "1.0", "1 ", "18446744073709551616"}) {
    EXPECT_FALSE(parse_count(text)) << text;
  }
  for (const char* text : {"nan", "inf", "-0.5", "1s"}) EXPECT_FALSE(parse_number(text)) << text;
}

TEST(Quantities, AreWrittenForPeople) {
  EXPECT_EQ(format_count(239'500'800), "239,500,800");
  EXPECT_EQ(format_count("12"), "12");
  EXPECT_EQ(format_count(BigCount::factorial(100), kMostDigitsShown), "about 9.33e+157");
  EXPECT_EQ(format_size(5.81e9), "5.41 GiB");
  EXPECT_EQ(format_duration(249), "4 min 09 s");
}

}  // namespace
}  // namespace antipode
