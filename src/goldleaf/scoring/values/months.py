"""Month and weekday names from Unicode CLDR 49, folded. Written by scripts/make_months.py."""

MONTH_NAMES = (
    """
    ene enero gen gener gennaio ian ianuarie jaan jaanuar jan janeiro janner januar januara januari
    januarie january január januára janv janvaris janvier janvāris jän jänner led leden ledna oca
    ocak saus sausio sausis sty styczen styczeń stycznia tammi tammikuu tammikuuta yan yanvar ιαν
    ιανουάριοσ ιανουαρίου сту студзень студзеня січ січень січня янв январь января яну януари јан
    јануар қаң қаңтар ינואר يناير
    """,
    """
    feb febbraio febr febrer febrero februar februara februari februarie februaris february február
    februára februāris fev fevereiro fevr fevral fevrier févr février helmi helmikuu helmikuuta lut
    lutego luty sub subat uno unor unora vas vasario vasaris veebr veebruar úno únor února şub şubat
    φεβ φεβρουάριοσ φεβρουαρίου ақп ақпан лют лютага лютий лютого люты феб фебруар фев февр февраль
    февраля февруари פברואר فبراير
    """,
    """
    bre brezen brezna bře březen března kov kovas kovo maalis maaliskuu maaliskuuta maart mac maerz
    mar marc marca march marcius marco marec maret mars mart martie marts marz marzec marzo març
    março mrt mrz márc március mär märts märz μάρ μάρτιοσ μαρ μαρτίου бер березень березня мар март
    марта нау наурыз сак сакавік сакавіка מרץ مارس
    """,
    """
    abr abril apr aprel april aprila aprile aprilie aprilis aprill apríl apríla aprīlis avr avril
    bal balandis balandzio balandžio dub duben dubna huhti huhtikuu huhtikuuta kwi kwiecien kwiecień
    kwietnia nis nisan ápr április απρ απρίλιοσ απριλίου апр апрель апреля април квіт квітень квітня
    кра красавік красавіка сәу сәуір אפריל أبريل
    """,
    """
    geg geguze geguzes gegužė gegužės kve kveten kvetna kvě květen května mag maggio mai maig maijs
    maio maj maja majus may mayis mayo mei máj mája május touko toukokuu toukokuuta μάι μάιοσ μαΐ
    μαΐου май мам мамыр мая мај трав травень травня מאי مايو
    """,
    """
    birz birzelio birzelis birž birželio birželis cerven cervna cvn cze czerwca czerwiec giu giugno
    haz haziran iun iunie iyn iyun juin jun juna june junho juni junie junij junijs junio junius
    juny juuni jún júna június jūn jūnijs kesa kesakuu kesakuuta kesä kesäkuu kesäkuuta červen
    června čvn ιουν ιουνίου ιούν ιούνιοσ июн июнь июня мау маусым черв червень червня чэр чэрвень
    чэрвеня юни јун יוני يونيو
    """,
    """
    cervence cervenec cvc heina heinakuu heinakuuta heinä heinäkuu heinäkuuta iul iulie iyl iyul
    juil juillet jul jula julai julho juli julie julij julijs julio juliol julius july juuli júl
    júla július jūl jūlijs liep liepa liepos lip lipca lipiec lug luglio tem temmuz července
    červenec čvc ιουλ ιουλίου ιούλ ιούλιοσ июл июль июля лип липень липня ліп ліпень ліпеня шіл
    шілде юли јул יולי يوليو
    """,
    """
    ago agost agosto agu agustos agustus aout août aug august augusta augusti augusts augustus
    augusztus avg avgust ağu ağustos elo elokuu elokuuta ogo ogos rugp rugpjucio rugpjutis rugpjūtis
    rugpjūčio sie sierpien sierpień sierpnia srp srpen srpna αυγ αυγούστου αύγ αύγουστοσ авг август
    августа жні жнівень жніўня серп серпень серпня там тамыз אוגוסט أغسطس
    """,
    """
    eyl eylul eylül rugs rugsejis rugsejo rugsėjis rugsėjo sen sentabr sep sept septembar september
    septembra septembre septembrie septembris septiembre set setembre setembro setiembre settembre
    syys syyskuu syyskuuta szept szeptember wrz wrzesien wrzesień wrzesnia września zar zari zář
    září σεπ σεπτέμβριοσ σεπτεμβρίου вер верасень верасня вересень вересня сен сент сентябрь
    сентября сеп септембар септември қыр қыркүйек ספטמבר سبتمبر
    """,
    """
    eki ekim loka lokakuu lokakuuta oct october octobre octombrie octubre okt oktabr oktobar oktober
    oktobra oktobris oktoober október októbra ott ottobre out outubro paz pazdziernik pazdziernika
    paź październik października rij rijen rijna spal spalio spalis říj říjen října οκτ οκτωβρίου
    οκτώβριοσ жовт жовтень жовтня кас кастрычнік кастрычніка окт октобар октомври октябрь октября
    қаз қазан אוקטובר أكتوبر
    """,
    """
    kas kasim lapkr lapkricio lapkritis lapkričio lis listopad listopada listopadu marras marraskuu
    marraskuuta noiembrie nov novembar november novembra novembre novembris novembro noviembre noy
    noyabr νοέ νοέμβριοσ νοε νοεμβρίου лист листопад листопада ліс лістапад лістапада нов новембар
    ное ноември ноя нояб ноябрь ноября қар қараша נובמבר نوفمبر
    """,
    """
    ara aralik dec decembar december decembra decembre decembrie decembris dek dekabr des desember
    desembre dets detsember dez dezember dezembro dic dicembre diciembre dis disember déc décembre
    gru grudnia grudzien grudzień gruod gruodis gruodzio gruodžio joulu joulukuu joulukuuta pro
    prosince prosinec δεκ δεκέμβριοσ δεκεμβρίου груд грудень грудня дек декабрь декабря декември дец
    децембар жел желтоқсан сне снежань снежня דצמבר ديسمبر
    """,
)

WEEKDAY_NAMES = """
    ahad antradienis carsamba cetrtek ceturtdiena cetvrtak chorshanba csutortok csütörtök ctvrtek
    cuma cumartesi czwartek di dienstag dijous dilluns dim dimanche dimarts dimecres dinsdag
    dissabte diumenge divendres do dom domenica domingo donderdag donnerstag duminica duminică
    dushanba esmaspaev esmaspäev fr fredag freitag fri friday gio giovedi giovedì hetfo hétfő isnin
    jeu jeudi joi jue jueves juma jumaat jumat kamis kedd keskiviikko keskiviikkona ketvirtadienis
    khamis kolmapaev kolmapäev lauantai lauantaina laupaev laupäev lordag lun lundi lunedi lunedì
    lunes luni lördag lørdag ma maanantai maanantaina maandag mandag mar mardi martedi martedì
    martes marti marți mer mercoledi mercoledì mercredi mi mie miercoles miercuri minggu mittwoch
    mié miércoles mo mon monday montag måndag nedela nedele nedelja nedeľa neděle neljapaev
    neljapäev niedziela onsdag otrdiena patek payshanba pazar pazartesi penktadienis pentek
    perjantai perjantaina persembe perşembe petak petek piatek piatok piektdiena pirmadienis
    pirmdiena piątek pondeli pondelok pondělí ponedeljak ponedeljek poniedzialek poniedziałek
    puhapaev pátek péntek pühapäev qua quarta qui quinta rabu reede sa sab sabado sabato sabtu sali
    sam sambata samedi samstag sat saterdag saturday seg segunda sekmadienis selasa senin seshanba
    sestadienis sestdiena sex sexta shanba so sobota sondag sonntag sreda sroda streda stvrtok
    středa subota sun sunday sunnuntai sunnuntaina svetdiena svētdiena szerda szombat sáb sábado
    sâmbătă söndag søndag teisipaev teisipäev ter terca terça thu thur thurs thursday tiistai
    tiistaina tirsdag tisdag torek torsdag torstai torstaina treciadienis tresdiena trečiadienis
    trešdiena tue tues tuesday utery utorak utorok vasarnap vasárnap ven vendredi venerdi venerdì
    vie viernes vineri vr vrijdag vrydag wed wednesday weds wo woensdag wtorek yakshanba za zaterdag
    zo zondag çarşamba úterý četrtek četvrtak čtvrtek środa šeštadienis štvrtok δευτέρα κυριακή
    πέμπτη παρασκευή σάββατο τετάρτη τρίτη аўторак бейсенбі бс воскресенье вс вт вторник вівторок дс
    дүйсенбі жексенбі жм жс жұма неделя недеља неділя нядзеля панядзелак петак петък пн понеделник
    понедельник понедељак понеділок пт пятница пятніца сб сейсенбі сенбі серада середа ср среда
    сряда сс суббота субота събота сәрсенбі уторак чацвер четвер четверг четвртак четвъртък чт الأحد
    الأربعاء الاثنين الثلاثاء الجمعة الخميس السبت
    """
