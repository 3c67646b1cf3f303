#pragma once

#include <unistd.h>

#include <utility>

namespace cordon {

/// Owns a file descriptor. A negative one is empty.
class Fd {
public:
    Fd() = default;
    explicit Fd(int descriptor) : m_descriptor{descriptor} {}
    Fd(Fd&& other) noexcept : m_descriptor{other.release()} {}
    Fd& operator=(Fd&& other) noexcept
    {
        const Fd old{std::exchange(m_descriptor, other.release())};
        return *this;
    }
    ~Fd()
    {
        if (m_descriptor >= 0)
            ::close(m_descriptor);
    }

    [[nodiscard]] int get() const { return m_descriptor; }
    [[nodiscard]] int release() { return std::exchange(m_descriptor, -1); }
    explicit operator bool() const { return m_descriptor >= 0; }

private:
    int m_descriptor = -1;
};

} // namespace cordon
