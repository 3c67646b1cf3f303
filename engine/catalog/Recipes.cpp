#include "engine/catalog/Recipes.h"

#include "engine/audit/AuditLog.h"
#include "engine/base/Json.h"
#include "engine/base/Resources.h"
#include "engine/base/Sockets.h"
#include "engine/base/Text.h"
#include "engine/crypto/Sha256.h"
#include "engine/image/Derived.h"
#include "engine/image/Shelf.h"
#include "engine/wire/Protocol.h"

namespace cordon {
namespace {

constexpr std::string_view recipeScript = "images/recipe.sh";

/// With the project, whose policy decides what the steps can fetch.
std::string digestOfRecipe(const Prepared& prepared, const Image& base)
{
    constexpr std::size_t maxInputBytes = 64 << 20;
    const Policy::Recipe& recipe = prepared.policy.image;
    Json inputs = Json::object();
    for (const std::string& name : recipe.inputs) {
        const Path file = Path{prepared.plan.folder} / name;
        if (!is_regular_file(file)) {
            throw Error{ErrorCode::Policy, "image.inputs names " + printable(name)
                                               + ", but the workspace has no such file"};
        }
        if (!isWithin(canonical(file), prepared.plan.folder))
            throw Error{ErrorCode::Policy, "image.inputs names " + printable(name)
                                               + ", which leads out of the workspace"};
        inputs[name] = toHex(sha256(readFile(file, maxInputBytes)));
    }
    return toHex(sha256(dumpJson({resource(recipeScript), prepared.project.key, base.id,
                                  recipe.packages, recipe.setup, inputs})));
}

/// For sandbox.create. Of the start that needs the image, only what shapes its policy carries over.
Json builderParams(const std::string& request, const Policy::Recipe& recipe, const Image& base)
{
    Json params{
        {"name", "recipe-" + randomHex(3)},
        {"image", base.name},
        {"host", localHostName},
        {"keep", true},
        {"runs_recipe", true},
        {"command", {"sh", "-c", resource(recipeScript), "sh", join(recipe.packages, " ")}}};
    std::ranges::copy(recipe.setup, std::back_inserter(params["command"]));
    const Json asked = parseJson(request);
    for (const char* key :
         {"workspace", "policy", "profile", "on_ask", "memory", "cpus", "git", "ssh", "tool_env"}) {
        if (asked.contains(key))
            params[key] = asked[key];
    }
    return params;
}

} // namespace

Recipes::Recipes(Sandboxes& sandboxes) : m_sandboxes{sandboxes}
{
    sandboxes.services().followRecipe = [this](const SandboxRecord& record,
                                               const std::shared_ptr<Prepared>& prepared,
                                               const Progress& progress, const Worker::Done& done) {
        const SandboxPlaces places{m_sandboxes.services().paths, record.id};
        if (!prepared->policy.image.hasSteps() || record.spec.runsRecipe
            || pinnedBuild(places.systemImage))
            done(nullptr);
        else
            follow(record, prepared, {progress, done});
    };
}

void Recipes::follow(const SandboxRecord& record, const std::shared_ptr<Prepared>& prepared,
                     const Waiter& waiter)
{
    SandboxServices& services = m_sandboxes.services();
    const auto base = std::make_shared<Image>();
    const auto digest = std::make_shared<std::string>();
    const Progress relay = [&loop = services.loop, waiter](const std::string& step) {
        loop.post([waiter, step] { waiter.progress(step); });
    };
    services.starter.run(
        [paths = services.paths, prepared, base, digest, relay] {
            *base = ensureImage(paths, prepared->image, relay);
            if (base->kind == Image::Kind::Recipe)
                throw Error{ErrorCode::Unsupported, "a recipe cannot build on another's image"};
            *digest = digestOfRecipe(*prepared, *base);
            prepared->image = recipeImageName(*digest);
        },
        m_lifetime.guard([=, this, request = record.request](const Error* failure) {
            if (failure != nullptr
                || imageShelf(m_sandboxes.services().paths, prepared->image).currentIfSound()) {
                waiter.done(failure);
                return;
            }
            waiter.progress("running the project's recipe, whose result is kept for later starts");
            const auto [place, isNew] = m_jobs.try_emplace(*digest);
            place->second.waiters.push_back(waiter);
            if (!isNew)
                return;
            place->second.base = *base;
            place->second.workspace = prepared->plan.folder;
            begin(*digest, request, prepared->policy.image);
        }));
}

void Recipes::begin(const std::string& digest, const std::string& request,
                    const Policy::Recipe& recipe)
try {
    Job& job = m_jobs.at(digest);
    Sandbox& sandbox = m_sandboxes.add(builderParams(request, recipe, job.base));
    job.sandboxId = sandbox.record().id;
    for (const Waiter& waiter : job.waiters)
        waiter.progress("it goes on even if this start is given up; `cordon stop "
                        + sandbox.record().spec.name + "` ends it");
    // The waiters have had the policy's warnings.
    sandbox.start([](const std::string&) {},
                  m_lifetime.guard([this, digest, &sandbox](const Error* failure) {
                      if (failure == nullptr) {
                          listen(digest, sandbox);
                          return;
                      }
                      m_jobs.at(digest).sandboxId.clear();
                      finish(digest, failure);
                  }));
} catch (const Error& error) {
    finish(digest, &error);
}

void Recipes::listen(const std::string& digest, Sandbox& sandbox)
{
    Job& job = m_jobs.at(digest);
    auto [ours, theirs] = makeSocketPair();
    const auto fail = [this, &job, digest](const std::string& how) {
        const Error failure{ErrorCode::Unavailable,
                            "the project's recipe " + how
                                + (job.lastStep.empty() ? "" : ", at `" + job.lastStep + '`')};
        finish(digest, &failure);
    };
    const auto take = [this, &job, digest, fail](std::string_view bytes) {
        job.packets.feed(bytes);
        while (const auto packet = job.packets.nextPacket()) {
            const auto type = static_cast<Session>(packet->type);
            std::string_view payload = packet->payload;
            if (type == Session::Output || type == Session::Errors) {
                show(job, payload);
            } else if ((type == Session::Notice || type == Session::Status) && !payload.empty()) {
                show(job, std::string{payload} + '\n');
            } else if (type == Session::Exit) {
                const std::uint32_t status = takeNumber(payload);
                if (status == 0)
                    store(digest);
                else
                    fail("failed with status " + std::to_string(status));
                return;
            }
        }
    };
    job.session.emplace(m_sandboxes.services().loop, std::move(ours))
        .start({.onData = take, .onEnd = [fail] { fail("was stopped"); }});
    job.session->write(encodePacket(Session::InputEnd));
    sandbox.attach(std::move(theirs));
}

void Recipes::show(Job& job, std::string_view output)
{
    constexpr std::size_t maxLineBytes = 300;
    for (const char letter : output) {
        if (letter != '\n' && letter != '\r' && job.output.size() < maxLineBytes)
            job.output += letter;
        if (letter != '\n' || job.output.empty())
            continue;
        const std::string line = printable(std::exchange(job.output, {}));
        if (line.starts_with("+ "))
            job.lastStep = line.substr(2);
        for (const Waiter& waiter : job.waiters)
            waiter.progress("  " + line);
    }
}

void Recipes::store(const std::string& digest)
{
    Job& job = m_jobs.at(digest);
    job.session.reset();
    SandboxServices& services = m_sandboxes.services();
    const Path disk = SandboxPlaces{services.paths, job.sandboxId}.folder / diskFileName;
    const Worker::Done stored =
        m_lifetime.guard([this, digest, &job, &services](const Error* failure) {
            if (failure == nullptr) {
                services.audit.append({.action = "image.build",
                                       .resourceType = "image",
                                       .resourceName = recipeImageName(digest),
                                       .inputParams = dumpJson({{"base", job.base.name},
                                                                {"recipe", digest},
                                                                {"sandbox_id", job.sandboxId}})});
            }
            finish(digest, failure);
        });
    Sandbox* sandbox = m_sandboxes.withId(job.sandboxId);
    if (sandbox == nullptr || sandbox->record().isolation) {
        const Error gone{ErrorCode::Unavailable, "the project's recipe was stopped"};
        finish(digest, &gone);
        return;
    }
    sandbox->stop(Source::System, "", false, [=, &job, &services](const Error* failure) {
        if (failure != nullptr) {
            stored(failure);
            return;
        }
        services.starter.run(
            [=, paths = services.paths, base = job.base, workspace = job.workspace] {
                storeRecipeImage(paths, digest, base, disk, workspace);
            },
            stored);
    });
}

void Recipes::finish(const std::string& digest, const Error* failure)
{
    const auto ended = m_jobs.extract(digest);
    if (Sandbox* sandbox = m_sandboxes.withId(ended.mapped().sandboxId))
        sandbox->stop(Source::System, "", true, [](const Error*) {});
    for (const Waiter& waiter : ended.mapped().waiters)
        waiter.done(failure);
}

} // namespace cordon
