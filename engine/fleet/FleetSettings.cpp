// The keys of engine.toml.

#include "engine/fleet/Fleet.h"
#include "engine/policy/Field.h"
#include "engine/settings/Settings.h"

namespace cordon {
namespace {

std::map<std::string, Field> membersIn(const Field* table, const std::vector<std::string>& known)
{
    return table != nullptr ? membersOf(*table, known) : std::map<std::string, Field>{};
}

unsigned countUpTo(const Field& field, std::int64_t most)
{
    const auto count = field.as<std::int64_t>("a whole number without quotes, such as 2");
    if (count < 0 || count > most)
        field.fail("must be from 0 to " + std::to_string(most));
    return static_cast<unsigned>(count);
}

} // namespace

void Fleet::addSettings(Settings& settings)
{
    settings.add("pool", [this](const Field* table) {
        Pool::Settings read;
        for (const auto& [key, field] : membersIn(table, {"size", "idle"})) {
            if (key == "size")
                read.size = countUpTo(field, 16);
            else
                read.idle = field.time();
        }
        return [this, read] { m_pool.configure(read); };
    });
    settings.add("capacity", [this](const Field* table) {
        Capacity read;
        for (const auto& [key, field] : membersIn(table, {"sandboxes", "free_memory"})) {
            if (key == "sandboxes")
                read.sandboxes = countUpTo(field, 10'000);
            else
                read.freeBytes = field.size().value;
        }
        return [this, read] { m_capacity = read; };
    });
    settings.add("microvm", [this](const Field* table) {
        std::string read = Placement{}.backend;
        for (const auto& [key, field] : membersIn(table, {"backend"})) {
            read = field.read(asciiLower, R"("qemu")");
            if (read != "qemu" && read != "qemu-console" && read != "cloud-hypervisor")
                field.fail(R"(expected "qemu", "qemu-console" or "cloud-hypervisor")");
        }
        return [this, read] { m_backend = read; };
    });
}

} // namespace cordon
