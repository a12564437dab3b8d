#pragma once

namespace antipode {

const char* version();

}  // namespace antipode
