"""tf_ec2's logic against moto. Where moto lacks one of EC2's failures, botocore's hooks supply the documented reply."""

import getpass
import json
import re
from base64 import b64decode
from types import SimpleNamespace

import pytest
import yaml
from botocore.stub import Stubber

from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.cloud import Cloud
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.finish import finish
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.launch import launch
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.listing import list_builders
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.prices import ask_prices
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.resize import resize
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.terminate import terminate
from ansible_collections.headroom.tensorflow.plugins.module_utils.ec2.timers import PowerOff
from ansible_collections.headroom.tensorflow.plugins.module_utils.errors import Refusal
from ansible_collections.headroom.tensorflow.plugins.modules.tf_ec2 import ARGUMENTS
from tests.fleet.aws import REGION, allowed_actions
from tests.lab import REPOSITORY
from tests.lab.image import ssh_key

KEY = ssh_key().with_suffix(".pub")
BUILD = {"workspace": "/w", "user": "u", "status": "succeeded", "resumable": False, "losses": [], "files": {}}


@pytest.fixture
def cloud(aws):
    return Cloud(aws.client(), "headroom")


def do(action, cloud, dry_run=False, **params):
    defaults = {name: option.get("default") for name, option in ARGUMENTS.items()}
    return action(cloud, {**defaults, "ssh_from": ["203.0.113.7"], "public_key": str(KEY), **params}, dry_run)


def writes(aws):
    return [
        call["Action"]
        for call in aws.calls()
        if not (call["Action"].startswith("Describe") or call.get("DryRun") == "true")
    ]


def sent(aws, action):
    (call,) = (call for call in aws.calls() if call["Action"] == action)
    return call


def reply_once(cloud, operation, reply):
    """Gives the list that the call's parameters are added to."""
    seen = []

    def hook(params, **_):
        seen.append(params["body"])
        return (SimpleNamespace(status_code=400 if "Error" in reply else 200), reply) if len(seen) == 1 else None

    cloud.ec2.meta.events.register(f"before-call.ec2.{operation}", hook)
    return seen


def ssh_ranges(cloud):
    (group,) = cloud.groups()
    return {
        (rule["FromPort"], rule["ToPort"], r["CidrIp"]) for rule in group["IpPermissions"] for r in rule["IpRanges"]
    }


def test_a_launch_is_encrypted_closed_and_tagged(aws, cloud):
    made = do(launch, cloud).instance
    (instance,) = cloud.ec2.describe_instances(InstanceIds=[made.id])["Reservations"][0]["Instances"]
    (volume,) = cloud.ec2.describe_volumes(Filters=[{"Name": "tag:headroom:builder", "Values": ["headroom"]}])[
        "Volumes"
    ]
    assert (volume["Encrypted"], volume["VolumeType"]) == (True, "gp3")
    assert instance["BlockDeviceMappings"][0]["Ebs"]["DeleteOnTermination"]
    assert instance["MetadataOptions"]["HttpTokens"] == "required"
    assert [group["GroupId"] for group in instance["SecurityGroups"]] == [cloud.groups()[0]["GroupId"]]
    assert ssh_ranges(cloud) == {(22, 22, "203.0.113.7/32")}
    call = sent(aws, "RunInstances")
    user_data = yaml.safe_load(b64decode(call["UserData"]))
    assert user_data["ssh_authorized_keys"] == [KEY.read_text().rsplit(" ", 1)[0]]
    assert float(user_data["bootcmd"][-1][-2]) == 15 * 60
    assert not [name for name in call if name.startswith(("CreditSpecification", "InstanceMarketOptions"))]


@pytest.mark.parametrize(
    ("params", "image"),
    [
        ({}, "ami-0a2404"),  # Not the older one, the stranger's, or 26.04 with a Python that 2.21 lacks.
        ({"type": "m7g.large"}, "ami-0b2404"),
        ({"type": "auto", "plan": yaml.safe_load((REPOSITORY / "examples/graviton.yml").read_text())}, "ami-0b2404"),
        ({"plan": {"ref": "v2.22.0"}}, "ami-0a2604"),
        ({"plan": {"ref": "v2.15.1"}}, "ami-0a2204"),
        ({"image": "ami-0old"}, "ami-0old"),
    ],
)
def test_the_image_suits_the_processor_and_the_release(aws, cloud, params, image):
    do(launch, cloud, **params)
    assert sent(aws, "RunInstances")["ImageId"] == image


def test_a_second_launch_only_follows_the_user_to_a_new_address(aws, cloud):
    first = do(launch, cloud)
    assert not do(launch, cloud).changed
    moved = do(launch, cloud, ssh_from=["198.51.100.0/24"], type="m7i.xlarge")
    assert (moved.changed, moved.instance) == (True, first.instance)
    assert "ec2-resize.yml" in moved.summary
    assert ssh_ranges(cloud) == {(22, 22, "198.51.100.0/24")}
    cloud.ec2.stop_instances(InstanceIds=[first.instance.id])
    assert do(launch, cloud).instance.state == "running"
    assert writes(aws).count("RunInstances") == 1


def test_an_instance_ended_by_hand_is_replaced_under_a_new_token(aws, cloud):
    cloud.ec2.terminate_instances(InstanceIds=[do(launch, cloud).instance.id])
    assert do(launch, cloud).changed
    assert len({call["ClientToken"] for call in aws.calls() if call["Action"] == "RunInstances"}) == 2
    assert len(cloud.groups()) == 1


@pytest.mark.parametrize(
    ("params", "reason"),
    [
        ({"ssh_from": []}, "ssh_range"),
        ({"type": "t3.large"}, "choose_credits"),
        ({"type": "m7i.lrage"}, "unknown_type"),
        ({"type": "m7g.large", "image": "ami-0old"}, "no_image"),
        ({"public_key": str(ssh_key())}, "no_key"),
        ({"type": "c7i.large", "plan": {"swap": "never"}}, "cannot_build"),
        ({"type": "g5.xlarge", "plan": {"tf_cuda": True}}, "unused_gpu"),
        ({"type": "g5.xlarge", "image": "ami-0old"}, "unused_gpu"),
        ({"type": "m7i.large", "plan": {"tf_cpu_flags": "-mcpu=neoverse-v1"}}, "other_architecture"),
        ({"plan": {"ref": "v2.99.0"}}, "unsupported_release"),
        ({"volume_gib": 30}, "cannot_build"),
        ({"ubuntu": "26.04"}, "cannot_build"),
        ({"tags": {"headroom:owner": "x"}}, "invalid_tag"),
    ],
)
def test_a_refused_launch_makes_nothing(aws, cloud, params, reason):
    with pytest.raises(Refusal) as refusal:
        do(launch, cloud, **params)
    assert (refusal.value.reason, writes(aws)) == (reason, [])


def test_spot_and_credits_are_asked_for_and_spot_is_not_resized(aws, cloud):
    do(launch, cloud, type="t3.large", cpu_credits="standard", spot=True)
    call = sent(aws, "RunInstances")
    assert call["CreditSpecification.CpuCredits"] == "standard"
    assert call["InstanceMarketOptions.SpotOptions.SpotInstanceType"] == "persistent"
    assert call["InstanceMarketOptions.SpotOptions.InstanceInterruptionBehavior"] == "stop"
    assert "spot-instances-request" in call.values()
    with pytest.raises(Refusal, match="spot instance"):
        do(resize, cloud, type="m7i.xlarge")


def test_check_mode_only_reads(aws, cloud):
    assert do(launch, cloud, dry_run=True).changed
    assert writes(aws) == []
    do(launch, cloud)
    before = writes(aws)
    assert do(launch, cloud, dry_run=True, ssh_from=["198.51.100.1"]).changed
    assert do(resize, cloud, dry_run=True, type="m7i.xlarge").changed
    assert do(terminate, cloud, dry_run=True, builds=[]).changed
    assert writes(aws) == before


def test_a_resize_checks_before_it_stops(aws, cloud):
    do(launch, cloud)
    for kind, reason in {"m7g.xlarge": "other_architecture", "t3.xlarge": "choose_credits", None: "no_type"}.items():
        with pytest.raises(Refusal) as refusal:
            do(resize, cloud, type=kind)
        assert refusal.value.reason == reason
    assert do(resize, cloud, type="m7i.xlarge").instance.type == "m7i.xlarge"
    assert not do(resize, cloud, type="m7i.xlarge").changed
    assert writes(aws)[3:] == ["StopInstances", "ModifyInstanceAttribute", "StartInstances"]


def test_a_resize_to_a_burstable_type_sets_its_credits(cloud):
    do(launch, cloud)
    seen = reply_once(cloud, "ModifyInstanceCreditSpecification", {"UnsuccessfulInstanceCreditSpecifications": []})
    do(resize, cloud, type="t3.xlarge", cpu_credits="unlimited")
    assert seen[0]["InstanceCreditSpecification.1.CpuCredits"] == "unlimited"


def test_without_capacity_the_old_type_is_started_again(cloud):
    do(launch, cloud)
    reply_once(cloud, "StartInstances", {"Error": {"Code": "InsufficientInstanceCapacity", "Message": "None left."}})
    with pytest.raises(Refusal, match="InsufficientInstanceCapacity"):
        do(resize, cloud, type="m7i.xlarge")
    assert (cloud.instance().type, cloud.instance().state) == ("m7i.large", "running")


def test_terminating_removes_ours_alone_and_the_spot_request_first(aws, cloud):
    ec2, neighbour = cloud.ec2, Cloud(aws.client(), "headroom-2")
    namesake = [{"ResourceType": "instance", "Tags": [{"Key": "Name", "Value": "headroom"}]}]
    ec2.run_instances(ImageId="ami-0old", MinCount=1, MaxCount=1, TagSpecifications=namesake)
    do(launch, neighbour)
    ours = do(launch, cloud).instance
    # moto makes no request for a spot RunInstances, so these stand for ours and a stranger's.
    for tags in (cloud.tags("spot-instances-request"), []):
        ec2.request_spot_instances(LaunchSpecification={"ImageId": "ami-0old"}, TagSpecifications=tags)
    (request,) = cloud.spot_requests()
    (spot,) = (instance for instance in cloud.instances() if instance.id != ours.id)
    ec2.terminate_instances(InstanceIds=[spot.id])  # moto gave the request an instance of its own.
    before = len(writes(aws))
    deletions = reply_once(cloud, "DeleteSecurityGroup", {"Error": {"Code": "DependencyViolation", "Message": ""}})

    do(terminate, cloud, builds=[])

    assert writes(aws)[before:] == ["CancelSpotInstanceRequests", "TerminateInstances", "DeleteSecurityGroup"]
    assert [v for k, v in sent(aws, "CancelSpotInstanceRequests").items() if "Id." in k] == [request]
    ended = [call["InstanceId.1"] for call in aws.calls() if call["Action"] == "TerminateInstances"]
    assert ended == [spot.id, ours.id]
    assert (len(deletions), cloud.groups(), len(neighbour.groups())) == (2, [], 1)
    again = do(terminate, cloud)
    assert not again.changed
    assert "headroom-2" in again.summary


def test_a_stopped_instance_is_terminated_only_by_force(cloud):
    cloud.ec2.stop_instances(InstanceIds=[do(launch, cloud).instance.id])
    with pytest.raises(Refusal, match="is stopped"):
        do(terminate, cloud)
    assert cloud.instance()
    do(terminate, cloud, force=True)
    assert cloud.instance() is None


def test_a_wildcard_is_no_name(aws):
    with pytest.raises(Refusal, match="tf_ec2_name"):
        Cloud(aws.client(), "head*")


def refusal_of(action, cloud, **params):
    with pytest.raises(Refusal) as refusal:
        do(action, cloud, **params)
    return refusal.value


def error(code, message=""):
    return {"Error": {"Code": code, "Message": message}}


FORMAT_2 = {"format": "2", "owner": getpass.getuser(), "user": "ubuntu", "recipe": "tflite", "purpose": "builder"}


@pytest.mark.parametrize("stored", [{"format": "1"}, FORMAT_2])
def test_a_builder_of_an_earlier_release_stays_usable_and_gets_timers(cloud, stored):
    tags = [{"Key": f"headroom:{key}", "Value": value} for key, value in {"builder": "headroom", **stored}.items()]
    tagged = {kind: [{"ResourceType": kind, "Tags": tags}] for kind in ("instance", "security-group")}
    cloud.ec2.create_security_group(
        GroupName="headroom-headroom", Description="x", TagSpecifications=tagged["security-group"]
    )
    made = cloud.ec2.run_instances(ImageId="ami-0old", MinCount=1, MaxCount=1, TagSpecifications=tagged["instance"])
    found = do(launch, cloud)
    assert (found.instance.id, found.new_timers.idle_minutes) == (made["Instances"][0]["InstanceId"], 15)
    assert ssh_ranges(cloud) == {(22, 22, "203.0.113.7/32")}
    do(terminate, cloud, builds=[])
    assert (cloud.instance(), cloud.groups()) == (None, [])


def test_two_colleagues_each_get_their_own_builder(aws):
    first, second = (Cloud(aws.client(), "headroom", owner) for owner in ("first", "second"))
    theirs = do(launch, first, tags={"team": "ml"}).instance
    assert do(launch, second, ssh_from=["198.51.100.9"]).instance.id != theirs.id
    assert (ssh_ranges(first), theirs.tags["team"]) == ({(22, 22, "203.0.113.7/32")}, "ml")
    do(terminate, second, builds=[])
    assert (first.instance().id, len(first.groups())) == (theirs.id, 1)


def test_a_colleague_with_the_same_login_name_locks_nobody_out(cloud, tmp_path):
    do(launch, cloud)
    (tmp_path / "other.pub").write_text("ssh-ed25519 AAAAother\n")
    colleague = {"ssh_from": ["198.51.100.9"], "public_key": str(tmp_path / "other.pub")}
    assert refusal_of(launch, cloud, purpose="one_build", **colleague).reason == "other_key"
    do(launch, cloud, **colleague)
    assert (22, 22, "203.0.113.7/32") in ssh_ranges(cloud)


def test_auto_tries_the_next_type_under_another_token(cloud):
    code = "InsufficientInstanceCapacity"
    seen = reply_once(cloud, "RunInstances", error(code))
    launched = do(launch, cloud, type="auto", max_hours=5)
    assert launched.instance.type == seen[1]["InstanceType"] != seen[0]["InstanceType"]
    assert seen[0]["ClientToken"] != seen[1]["ClientToken"]
    assert code in launched.summary


def test_a_free_plan_is_told_which_type_it_allows(cloud):
    message = "The specified instance type is not eligible for Free Tier."
    reply_once(cloud, "RunInstances", error("InvalidParameterCombination", message))
    assert "m7i-flex.large" in str(refusal_of(launch, cloud, dry_run=True))


def test_force_ends_every_instance_of_the_name(cloud):
    do(launch, cloud)
    cloud.ec2.run_instances(ImageId="ami-0old", MinCount=1, MaxCount=1, TagSpecifications=cloud.tags("instance"))
    assert refusal_of(terminate, cloud, builds=[]).reason == "several_instances"
    do(terminate, cloud, force=True)
    assert cloud.builders() == []


def with_spot_request(cloud, instance_id, state, code):
    """moto has no persistent requests. EC2's reply, for as long as the test runs."""
    (tagged,) = cloud.tags("spot-instances-request")
    row = {"SpotInstanceRequestId": "sir-1", "InstanceId": instance_id, "Tags": tagged["Tags"]}
    reply = {"SpotInstanceRequests": [{**row, "State": state, "Status": {"Code": code}}]}
    for operation in ("DescribeSpotInstanceRequests", "CancelSpotInstanceRequests"):
        cloud.ec2.meta.events.register(
            f"before-call.ec2.{operation}", lambda **_: (SimpleNamespace(status_code=200), reply)
        )


def test_the_untagged_replacement_of_a_spot_instance_is_seen_and_removed(cloud):
    cloud.ec2.terminate_instances(InstanceIds=[do(launch, cloud, spot=True).instance.id])
    replacement = cloud.ec2.run_instances(ImageId="ami-0old", MinCount=1, MaxCount=1)["Instances"][0]["InstanceId"]
    with_spot_request(cloud, replacement, "active", "fulfilled")
    assert [builder.id for builder in cloud.builders()] == [replacement]
    assert replacement in do(terminate, cloud, builds=[]).summary
    assert cloud.describe(replacement).state == "terminated"


def test_an_interrupted_spot_instance_is_left_to_ec2(aws, cloud):
    instance = do(launch, cloud, spot=True).instance
    cloud.ec2.stop_instances(InstanceIds=[instance.id])
    with_spot_request(cloud, instance.id, "disabled", "instance-stopped-no-capacity")
    for action in (launch, terminate):
        assert "Its disk is safe" in str(refusal_of(action, cloud))
    assert not {"StartInstances", "TerminateInstances"} & set(writes(aws))


def test_a_subnet_without_public_addresses_needs_a_choice(aws, cloud):
    vpc = cloud.ec2.create_vpc(CidrBlock="10.9.0.0/16")["Vpc"]["VpcId"]
    subnet = cloud.ec2.create_subnet(VpcId=vpc, CidrBlock="10.9.0.0/24", AvailabilityZone="eu-west-1a")["Subnet"][
        "SubnetId"
    ]
    assert refusal_of(launch, cloud, subnet=subnet).reason == "no_public_address"
    assert do(launch, cloud, dry_run=True, subnet=subnet, ssh_from=["10.9.0.0/16"]).changed
    assert not do(launch, cloud, subnet=subnet, public_address=True).instance.address.startswith("10.9.")


def test_a_resize_plans_for_the_builders_recipe_and_grows_its_disk(cloud):
    small = cloud.volume_gib(do(launch, cloud, plan={"recipe": "tflite"}).instance)
    assert cloud.volume_gib(do(resize, cloud, type="c7i.large").instance) == small < 30
    assert (
        refusal_of(
            resize, cloud, type="c7i.xlarge", plan={"recipe": "tensorflow", "swap": "never", "compile_memory": "9G"}
        ).reason
        == "cannot_build"
    )
    assert cloud.volume_gib(do(resize, cloud, type="m7i.xlarge", plan={"recipe": "tensorflow"}).instance) > 55
    assert cloud.volume_gib(do(resize, cloud, volume_gib=200).instance) == 200


def test_an_instance_that_dies_at_launch_gives_ec2s_reason(cloud):
    made = cloud.ec2.run_instances(ImageId="ami-0old", MinCount=1, MaxCount=1)
    reason = {"Message": "Client.InvalidKMSKey.InvalidState: The KMS key provided is in an incorrect state"}
    dead = {**made["Instances"][0], "State": {"Name": "terminated"}, "StateReason": reason}
    reply = (SimpleNamespace(status_code=200), {"Reservations": [{"Instances": [dead]}]})
    cloud.ec2.meta.events.register("before-call.ec2.DescribeInstances", lambda **_: reply)
    with pytest.raises(Refusal, match=r"incorrect state.*kms:CreateGrant"):
        cloud.wait("running", dead["InstanceId"])


def test_an_instance_that_is_not_listed_yet_is_asked_for_again(cloud):
    instance = do(launch, cloud).instance
    reply_once(cloud, "DescribeInstances", error("InvalidInstanceID.NotFound"))
    assert cloud.describe(instance.id) == instance


@pytest.mark.parametrize(
    ("second_answer", "expected"), [("ThrottlingException", (0.15, 0.15)), ("AccessDeniedException", (0.1008, 0.08925))]
)
def test_the_prices_are_all_awss_own_or_all_the_catalogs(aws, second_answer, expected):
    product = {"terms": {"OnDemand": {"A.B": {"priceDimensions": {"A.B.C": {"pricePerUnit": {"USD": "0.15"}}}}}}}
    pricing = aws.client("pricing")
    with Stubber(pricing) as stub:
        stub.add_response("get_products", {"PriceList": [json.dumps(product)]})
        stub.add_client_error("get_products", second_answer)
        stub.add_response("get_products", {"PriceList": [json.dumps(product)]})
        prices = ask_prices(aws.client(), pricing, ["m7i.large", "c7i.large"])
    assert (prices.hourly("m7i.large"), prices.hourly("c7i.large")) == expected
    assert prices.hourly("m7i.large", spot=True) < 0.1


def in_a_new_account(aws, may_ask):
    """moto has no quotas, so these are AWS's documented replies."""
    quotas = SimpleNamespace(get_service_quota=lambda **_: {"Quota": {"Value": 5.0}})
    services = {"service-quotas": quotas if may_ask else aws.client("service-quotas")}
    cloud = Cloud(aws.client(), "headroom", connect=lambda service, region: services.get(service))
    refusal = error(
        "VcpuLimitExceeded", "You have requested more vCPU capacity than your current vCPU limit of 5 allows"
    )

    def refuse_large_types(params, **_):
        if not params["body"]["InstanceType"].endswith((".large", ".xlarge")):
            return SimpleNamespace(status_code=400), refusal
        return None

    cloud.ec2.meta.events.register("before-call.ec2.RunInstances", refuse_large_types)
    return cloud


@pytest.mark.parametrize("may_ask", [True, False])
def test_a_new_account_launches_within_its_quota_and_is_told_the_cost(aws, may_ask):
    cloud = in_a_new_account(aws, may_ask)
    assert "L-1216C47A" in str(refusal_of(launch, cloud, type="c7i.4xlarge"))
    launched = do(launch, cloud, type="auto")
    assert launched.instance.type == "c6i.xlarge"  # The cheapest with four full-speed vCPUs; its 8 GiB are enough.
    assert re.search(r"quota of 5 vCPUs rules out .* h in place of .* h\. .*L-1216C47A", launched.summary)


def test_a_resize_recomputes_the_lifetime_and_a_later_launch_can_change_it(cloud):
    fast = PowerOff.parse(do(launch, cloud, type="c7i.4xlarge", idle_minutes=5).instance.tags["headroom:power-off"])
    assert (do(launch, cloud).new_timers, do(launch, cloud, lifetime_hours=9).new_timers) == (None, PowerOff(5, 9))
    slow = do(resize, cloud, type="m7i.large").new_timers
    assert (slow.idle_minutes, slow.lifetime_hours > 43 > fast.lifetime_hours) == (5, True)


def test_the_listing_covers_every_region_and_prices_a_stopped_disk(aws):
    here, there = (Cloud(aws.client(region=region), "headroom") for region in (REGION, "us-west-2"))
    here.connect = lambda service, region: aws.client(service, region) if service == "ec2" else None
    do(launch, here)
    there.stop(do(launch, there, volume_gib=100).instance)
    reply_once(here, "DescribeRegions", {"Regions": [{"RegionName": name} for name in (REGION, "us-west-2")]})
    rows = {row.split()[0]: row.split()[5:8] for row in list_builders(here).summary.splitlines()[1:3]}
    assert (rows[REGION][:2], rows["us-west-2"]) == (["running", "$0.113"], ["stopped", "$0.011", "$8.00"])


def test_a_spot_instance_that_its_owner_stopped_is_started_when_ec2_is_ready(cloud):
    instance = cloud.stop(do(launch, cloud, spot=True).instance)
    with_spot_request(cloud, instance.id, "disabled", "marked-for-stop")
    starts = reply_once(cloud, "StartInstances", error("IncorrectSpotRequestState"))
    assert (do(launch, cloud).instance.state, len(starts)) == ("running", 2)


def test_a_group_that_ec2_does_not_know_yet_is_tried_again(cloud):
    reply_once(cloud, "AuthorizeSecurityGroupIngress", error("InvalidGroup.NotFound"))
    reply_once(cloud, "RunInstances", error("InvalidGroup.NotFound"))
    assert (do(launch, cloud).launched, len(ssh_ranges(cloud))) == (True, 1)


@pytest.mark.parametrize(
    ("launched_as", "seen", "state"),
    [
        ("one_build", {"builds": [], "verified": True}, None),
        ("builder", {"builds": [], "verified": True}, "stopped"),
        ("one_build", {"builds": [{**BUILD, "files": {"/w/a.whl": "0"}}], "verified": True}, "stopped"),
        ("one_build", {"builds": [{**BUILD, "status": "failed"}]}, "stopped"),
        ("one_build", {"builds": [{**BUILD, "status": "running"}]}, "running"),
        ("one_build", {}, "running"),
        ("one_build", {"just_launched": True, "reached": False}, None),
    ],
)
def test_only_a_verified_and_fetched_wheel_ends_in_termination(cloud, launched_as, seen, state):
    do(launch, cloud, purpose=launched_as)
    summary = do(finish, cloud, running_seconds=7200, **seen).summary
    assert (cloud.instance() and cloud.instance().state) == state
    assert "ran for 2h00m, which costs an estimated $0.23" in summary
    assert ("ec2-terminate.yml" in summary) == (state is not None)


def test_the_policy_allows_exactly_the_calls_in_the_source(cloud):
    source = "".join(path.read_text() for path in REPOSITORY.glob("plugins/*_utils/**/*.py"))
    methods = cloud.ec2.meta.method_to_api_mapping
    called = {f"ec2:{methods[name]}" for name in re.findall(r'(?:\.|")([a-z]+_[a-z_]+)\b', source) if name in methods}
    others = {"pricing:GetProducts", "servicequotas:GetServiceQuota", "iam:CreateServiceLinkedRole"}
    assert called | others == allowed_actions()


def test_the_policy_lets_nothing_change_an_instance_that_is_not_a_builder():
    for statement in json.loads((REPOSITORY / "examples/iam-policy.json").read_text())["Statement"]:
        changes = [action for action in statement["Action"] if re.match("ec2:(?!Describe|RunInstances)", action)]
        if changes and re.search(r"'\*'|:instance/", repr(statement["Resource"])):
            assert re.search("Tag/headroom:builder|ec2:CreateAction", repr(statement.get("Condition"))), statement
