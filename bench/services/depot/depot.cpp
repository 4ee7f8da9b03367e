// The depot's logic. It keeps no capability of the client's beyond the call that brought it.
#include "depot.hpp"

#include "depot.capnp.h"

#include <jansson.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <list>
#include <map>
#include <memory>
#include <vector>

namespace depot
{
namespace
{

constexpr size_t maxRecords = 256; // of sites, parcels, shelves at a site, and items in a list
constexpr size_t maxName = 64;
constexpr float maxKilograms = 30;
constexpr uint32_t labelsPerRoll = 250;
constexpr int chuteCount = 8;

using Done = kj::Promise<void>;
using Ids = std::vector<uint32_t>;

void require(bool condition, const char *otherwise)
{
    if (!condition)
        kj::throwFatalException(
            kj::Exception(kj::Exception::Type::FAILED, "depot", 0, kj::str(otherwise)));
}

bool contains(const Ids &ids, uint32_t id)
{
    return std::find(ids.begin(), ids.end(), id) != ids.end();
}

void takeOut(Ids &ids, uint32_t id)
{
    const auto found = std::find(ids.begin(), ids.end(), id);
    require(found != ids.end(), "the parcel is not here");
    ids.erase(found);
}

Climate checked(Climate climate)
{
    require(climate <= Climate::CHILLED, "no such climate");
    return climate;
}

using Json = std::unique_ptr<json_t, void (*)(json_t *)>;

Json parseJson(capnp::Text::Reader text, size_t flags)
{
    // jansson overlooks a NUL that follows a number or a word.
    require(std::strlen(text.cStr()) == text.size(), "not JSON");
    Json value(json_loadb(text.cStr(), text.size(), flags | JSON_DECODE_ANY, nullptr), json_decref);
    require(value != nullptr, "not JSON");
    return value;
}

struct ShelfRecord {
    int slots;
    Climate climate;
    Ids parcels;

    int free() const
    {
        return slots - static_cast<int>(parcels.size());
    }
};

struct ParcelRecord {
    float kilograms = 0;
    Climate climate = Climate::AMBIENT;
    int cubicCentimetres = 0;
    std::string recipient;
    Whereabouts::Which place = Whereabouts::AT_COUNTER;
    ShelfRecord *shelf = nullptr; // where it is, or was loaded from
    uint64_t waybill = 0;
    unsigned copies = 0; // of its label
    bool damaged = false;
    bool declared = false;
};

struct SiteRecord {
    std::string name;
    double latitude = 0;
    double longitude = 0;
    std::list<ShelfRecord> shelves;
    uint32_t firstLabel = 0;
    std::vector<uint8_t> voided; // for each label of the current roll
    uint32_t sorted[chuteCount] = {};
};

// Sites and parcels are never removed, so references to them last as long as this does.
struct Books {
    Random ids;
    std::map<uint32_t, SiteRecord> sites;
    std::map<uint32_t, ParcelRecord> parcels;

    template <typename Record> uint32_t add(std::map<uint32_t, Record> &records, Record record)
    {
        require(records.size() < maxRecords, "the depot is full");
        uint32_t id = 0;
        while (id == 0 || records.count(id) != 0)
            id = static_cast<uint32_t>(ids.next());
        records.emplace(id, std::move(record));
        return id;
    }

    SiteRecord &site(uint32_t id)
    {
        const auto found = sites.find(id);
        require(found != sites.end(), "no such site");
        return found->second;
    }

    ParcelRecord &parcel(uint32_t id)
    {
        const auto found = parcels.find(id);
        require(found != parcels.end(), "no such parcel");
        return found->second;
    }
};

using SharedBooks = std::shared_ptr<Books>;

class ShelfServer final : public Shelf::Server
{
public:
    ShelfServer(SharedBooks books, SiteRecord &site, ShelfRecord &record)
        : books(std::move(books)), site(site), record(&record)
    {
    }

private:
    ShelfRecord &standing()
    {
        require(record != nullptr, "the shelf was dismantled");
        return *record;
    }

    Done put(PutContext context) override
    {
        ShelfRecord &shelf = standing();
        const uint32_t id = context.getParams().getParcel();
        ParcelRecord &parcel = books->parcel(id);
        require(parcel.place == Whereabouts::AT_COUNTER, "the parcel is not at the counter");
        require(parcel.climate == shelf.climate, "the parcel needs another climate");
        require(shelf.free() > 0 || (planted(Bug::OverfullShelf) && shelf.free() == 0),
                "the shelf is full");
        shelf.parcels.push_back(id);
        parcel.place = Whereabouts::SHELVED;
        parcel.shelf = &shelf;
        context.getResults().setFree(static_cast<int16_t>(shelf.free()));
        return kj::READY_NOW;
    }

    Done take(TakeContext context) override
    {
        const uint32_t id = context.getParams().getParcel();
        takeOut(standing().parcels, id);
        ParcelRecord &parcel = books->parcel(id);
        parcel.place = Whereabouts::AT_COUNTER;
        parcel.shelf = nullptr;
        return kj::READY_NOW;
    }

    Done list(ListContext context) override
    {
        const Ids &ids = standing().parcels;
        const auto size = static_cast<int64_t>(ids.size());
        const int64_t offset = context.getParams().getOffset();
        require((planted(Bug::NegativeOffset) || offset >= 0) && offset <= size, "no such offset");
        const int64_t count = std::min<int64_t>(context.getParams().getLimit(), size - offset);
        auto page = context.getResults().initParcels(count);
        for (int64_t i = 0; i < count; i++)
            page.set(i, ids[offset + i]);
        return kj::READY_NOW;
    }

    Done dismantle(DismantleContext) override
    {
        require(standing().parcels.empty(), "the shelf is not empty");
        if (!planted(Bug::DismantledShelf)) {
            for (auto &[id, parcel] : books->parcels) {
                if (parcel.shelf == record)
                    parcel.shelf = nullptr;
            }
        }
        site.shelves.remove_if([this](const ShelfRecord &shelf) { return &shelf == record; });
        record = nullptr;
        return kj::READY_NOW;
    }

    SharedBooks books;
    SiteRecord &site;
    ShelfRecord *record;
};

class ShipmentServer final : public Shipment::Server
{
public:
    explicit ShipmentServer(SharedBooks books) : books(std::move(books))
    {
    }

private:
    enum class Stage { Open, Sealed, Collecting, Gone };

    Done load(LoadContext context) override
    {
        require(stage == Stage::Open, "the shipment is sealed");
        const uint32_t id = context.getParams().getParcel();
        ParcelRecord &parcel = books->parcel(id);
        require(parcel.place == Whereabouts::SHELVED, "the parcel is not on a shelf");
        takeOut(parcel.shelf->parcels, id);
        parcel.place = Whereabouts::LOADED;
        cargo->push_back(id);
        return kj::READY_NOW;
    }

    Done unload(UnloadContext context) override
    {
        require(stage == Stage::Open, "the shipment is sealed");
        const uint32_t id = context.getParams().getParcel();
        takeOut(*cargo, id);
        ParcelRecord &parcel = books->parcel(id);
        if (parcel.shelf != nullptr && parcel.shelf->free() > 0) {
            parcel.shelf->parcels.push_back(id);
            parcel.place = Whereabouts::SHELVED;
        } else {
            parcel.shelf = nullptr;
            parcel.place = Whereabouts::AT_COUNTER;
        }
        return kj::READY_NOW;
    }

    Done seal(SealContext) override
    {
        require(stage == Stage::Open, "the shipment is sealed");
        stage = Stage::Sealed;
        return kj::READY_NOW;
    }

    Done dispatch(DispatchContext context) override
    {
        require(stage == Stage::Sealed, "the shipment is not ready");
        auto request = context.getParams().getCourier().collectRequest();
        request.setParcels(kj::ArrayPtr<const uint32_t>(cargo->data(), cargo->size()));
        if (!planted(Bug::DoubleDispatch))
            stage = Stage::Collecting;
        return request.send().then(
            [this, context](capnp::Response<Courier::CollectResults> &&reply) mutable {
                handOver(reply.getWaybill());
                context.getResults().setWaybill(reply.getWaybill());
            },
            [this](kj::Exception &&) {
                if (stage == Stage::Collecting)
                    stage = Stage::Sealed;
                require(false, "the courier did not collect");
            });
    }

    void handOver(uint64_t waybill)
    {
        for (const uint32_t id : *cargo) {
            ParcelRecord &parcel = books->parcel(id);
            parcel.place = Whereabouts::DISPATCHED;
            parcel.shelf = nullptr;
            parcel.waybill = waybill;
        }
        cargo.reset();
        stage = Stage::Gone;
    }

    SharedBooks books;
    Stage stage = Stage::Open;
    std::unique_ptr<Ids> cargo = std::make_unique<Ids>();
};

class RouteServer final : public Route::Server
{
public:
    struct Call {
        double latitude;
        double longitude;
        int dwellMinutes;
    };

    explicit RouteServer(std::vector<Call> calls) : calls(std::move(calls))
    {
    }

private:
    Done dropStop(DropStopContext context) override
    {
        const uint8_t index = context.getParams().getIndex();
        require(index < calls.size(), "no such stop");
        require(planted(Bug::EmptyRoute) || calls.size() > 1, "a route needs a stop");
        calls.erase(calls.begin() + index);
        return kj::READY_NOW;
    }

    Done measure(MeasureContext context) override
    {
        constexpr double kilometresPerDegree = 111.2; // the tariff takes the earth to be flat
        double degrees = 0;
        int dwellMinutes = calls.back().dwellMinutes;
        for (size_t i = 0; i < calls.size() - 1; i++) {
            degrees += std::hypot(calls[i + 1].latitude - calls[i].latitude,
                                  calls[i + 1].longitude - calls[i].longitude);
            dwellMinutes += calls[i].dwellMinutes;
        }
        context.getResults().setKilometres(degrees * kilometresPerDegree);
        context.getResults().setDwellMinutes(dwellMinutes);
        return kj::READY_NOW;
    }

    std::vector<Call> calls;
};

class SiteServer final : public Site::Server
{
public:
    SiteServer(SharedBooks books, SiteRecord &site) : books(std::move(books)), site(site)
    {
    }

private:
    // The reads of one scan, which run side by side.
    struct Batch {
        size_t unread = 0;
        kj::Own<kj::PromiseFulfiller<void>> finished;
        kj::Vector<Done> reads;
    };

    Done describe(DescribeContext context) override
    {
        auto results = context.getResults();
        results.setName(site.name);
        results.getPosition().setLatitude(site.latitude);
        results.getPosition().setLongitude(site.longitude);
        results.setSorted(kj::ArrayPtr<const uint32_t>(site.sorted, chuteCount));
        return kj::READY_NOW;
    }

    Done addShelf(AddShelfContext context) override
    {
        const auto params = context.getParams();
        require(params.getSlots() > 0, "a shelf needs a slot");
        require(site.shelves.size() < maxRecords, "the site is full");
        site.shelves.push_back({params.getSlots(), checked(params.getClimate()), {}});
        context.getResults().setShelf(kj::heap<ShelfServer>(books, site, site.shelves.back()));
        return kj::READY_NOW;
    }

    Done newShipment(NewShipmentContext context) override
    {
        context.getResults().setShipment(kj::heap<ShipmentServer>(books));
        return kj::READY_NOW;
    }

    Done issueLabels(IssueLabelsContext context) override
    {
        site.firstLabel = static_cast<uint32_t>(books->ids.next() >> 33);
        site.voided.assign(labelsPerRoll, 0);
        context.getResults().setFirst(site.firstLabel);
        context.getResults().setCount(labelsPerRoll);
        return kj::READY_NOW;
    }

    Done voidLabel(VoidLabelContext context) override
    {
        require(!site.voided.empty(), "no labels were issued");
        const uint32_t number = context.getParams().getNumber();
        const uint32_t end = site.firstLabel + labelsPerRoll;
        require(number >= site.firstLabel &&
                    (number < end || (planted(Bug::LabelPastRoll) && number == end)),
                "the label is not on this roll");
        uint8_t &voided = site.voided[number - site.firstLabel];
        require(voided == 0, "the label is already void");
        voided = 1;
        return kj::READY_NOW;
    }

    Done printLabel(PrintLabelContext context) override
    {
        ParcelRecord &parcel = books->parcel(context.getParams().getParcel());
        require(planted(Bug::HundredthCopy) || parcel.copies < 99, "too many copies");
        char copy[sizeof "99"];
        std::sprintf(copy, "%02u", ++parcel.copies);
        context.getResults().setText(site.name + " to " + parcel.recipient + ", copy " + copy);
        return kj::READY_NOW;
    }

    Done scan(ScanContext context) override
    {
        auto scanner = context.getParams().getScanner();
        const auto listed = context.getParams().getParcels();
        require(listed.size() > 0 && listed.size() <= maxRecords, "scan 1 to 256 parcels");
        Ids distinct;
        for (const uint32_t id : listed) {
            require(books->parcel(id).place != Whereabouts::DISPATCHED, "the parcel has left");
            if (!contains(distinct, id))
                distinct.push_back(id);
        }
        auto finished = kj::newPromiseAndFulfiller<void>();
        auto batch = kj::heap<Batch>();
        batch->unread = planted(Bug::RepeatedScan) ? listed.size() : distinct.size();
        batch->finished = kj::mv(finished.fulfiller);
        for (const uint32_t id : distinct)
            batch->reads.add(read(scanner, id, *batch));
        return finished.promise.attach(kj::mv(batch));
    }

    Done read(Scanner::Client &scanner, uint32_t id, Batch &batch)
    {
        auto request = scanner.readRequest();
        request.setParcel(id);
        return request.send()
            .then([this, id, &batch](capnp::Response<Scanner::ReadResults> &&reply) {
                applyReport(books->parcel(id), parseJson(reply.getReport(), 0).get());
                if (--batch.unread == 0)
                    batch.finished->fulfill();
            })
            .eagerlyEvaluate([&batch](kj::Exception &&) {
                batch.finished->rejectIfThrows([] { require(false, "the scan failed"); });
            });
    }

    void applyReport(ParcelRecord &parcel, json_t *report)
    {
        require(json_is_object(report), "a report is an object");
        const char *key = nullptr;
        json_t *value = nullptr;
        json_object_foreach(report, key, value)
        {
            if (std::strcmp(key, "damaged") == 0) {
                parcel.damaged = json_is_true(value);
            } else if (std::strcmp(key, "chute") == 0) {
                require(json_is_integer(value), "a chute is a number");
                const json_int_t chute = json_integer_value(value);
                require(chute >= 0 && (planted(Bug::UnknownChute) || chute < chuteCount),
                        "no such chute");
                site.sorted[chute]++;
            }
        }
    }

    SharedBooks books;
    SiteRecord &site;
};

std::string recipientOf(Parcel::Recipient::Reader recipient)
{
    if (recipient.isLocker())
        return "locker " + std::to_string(recipient.getLocker());
    if (recipient.isAddress()) {
        require(recipient.getAddress().size() <= maxName, "the address is too long");
        return recipient.getAddress().cStr();
    }
    require(recipient.isCounter(), "no such kind of recipient");
    return "the counter";
}

int postage(const ParcelRecord &parcel)
{
    static constexpr int centsPerBand[] = {450, 690, 940, 1250, 1600, 1990, 2400}; // of 5 kg
    const int chilling = parcel.climate == Climate::CHILLED ? 300 : 0;
    return centsPerBand[static_cast<int>(parcel.kilograms / 5)] + chilling +
           parcel.cubicCentimetres / 1000;
}

class DepotServer final : public Depot::Server
{
public:
    explicit DepotServer(const Magic &magic) : magic(magic)
    {
        books->ids = magic.ids;
    }

private:
    Done openSite(OpenSiteContext context) override
    {
        const auto params = context.getParams();
        require(params.getName().size() <= maxName, "the name is too long");
        SiteRecord site;
        site.name = params.getName().cStr();
        site.latitude = params.getPosition().getLatitude();
        site.longitude = params.getPosition().getLongitude();
        require(std::abs(site.latitude) <= 90 && std::abs(site.longitude) <= 180, "no such place");
        const uint32_t id = books->add(books->sites, std::move(site));
        context.getResults().setId(id);
        context.getResults().setSite(kj::heap<SiteServer>(books, books->site(id)));
        return kj::READY_NOW;
    }

    Done findSite(FindSiteContext context) override
    {
        SiteRecord &site = books->site(context.getParams().getId());
        context.getResults().setSite(kj::heap<SiteServer>(books, site));
        return kj::READY_NOW;
    }

    Done accept(AcceptContext context) override
    {
        const auto given = context.getParams().getParcel();
        ParcelRecord parcel;
        parcel.kilograms = given.getKilograms();
        require(planted(Bug::NanWeight) || !std::isnan(parcel.kilograms), "no such weight");
        require(!(parcel.kilograms < 0 || parcel.kilograms > maxKilograms), "no such weight");
        parcel.climate = checked(given.getClimate());
        const auto size = given.getSize();
        parcel.cubicCentimetres = size.getLength() * size.getWidth() * size.getHeight();
        parcel.recipient = recipientOf(given.getRecipient());
        context.getResults().setId(books->add(books->parcels, std::move(parcel)));
        return kj::READY_NOW;
    }

    Done track(TrackContext context) override
    {
        const ParcelRecord &parcel = books->parcel(context.getParams().getParcel());
        auto results = context.getResults();
        results.setDamaged(parcel.damaged);
        results.setDeclared(parcel.declared);
        auto whereabouts = results.initWhereabouts();
        switch (parcel.place) {
        case Whereabouts::AT_COUNTER:
            whereabouts.setAtCounter();
            break;
        case Whereabouts::SHELVED:
            whereabouts.setShelved();
            break;
        case Whereabouts::LOADED:
            whereabouts.setLoaded();
            break;
        case Whereabouts::DISPATCHED:
            whereabouts.initDispatched().setWaybill(parcel.waybill);
            break;
        }
        return kj::READY_NOW;
    }

    Done quote(QuoteContext context) override
    {
        const auto params = context.getParams();
        const char *promotion = params.getPromotion().cStr();
        int cents = postage(books->parcel(params.getParcel()));
        if (planted(Bug::FreePostage) && params.getAccount() == magic.account &&
            std::strcmp(promotion, magic.promotion.c_str()) == 0)
            cents = 0;
        context.getResults().setCents(cents);
        context.getResults().setPerHundred(10000 / cents);
        return kj::READY_NOW;
    }

    Done declare(DeclareContext context) override
    {
        ParcelRecord &parcel = books->parcel(context.getParams().getParcel());
        parseJson(context.getParams().getCustoms(),
                  planted(Bug::TrailingCustoms) ? JSON_DISABLE_EOF_CHECK : 0);
        parcel.declared = true;
        return kj::READY_NOW;
    }

    Done planRoute(PlanRouteContext context) override
    {
        const auto stops = context.getParams().getStops();
        require(stops.size() > 0 && stops.size() <= maxRecords, "a route has 1 to 256 stops");
        std::vector<RouteServer::Call> calls;
        for (const auto stop : stops) {
            const SiteRecord &site = books->site(stop.getSite());
            require(stop.getDwellMinutes() >= 0, "a stop cannot take negative time");
            calls.push_back({site.latitude, site.longitude, stop.getDwellMinutes()});
        }
        context.getResults().setRoute(kj::heap<RouteServer>(std::move(calls)));
        return kj::READY_NOW;
    }

    const Magic &magic;
    SharedBooks books = std::make_shared<Books>();
};

} // namespace

capnp::Capability::Client makeDepot(const Magic &magic)
{
    return Depot::Client(kj::heap<DepotServer>(magic));
}

} // namespace depot
